<script>
  import { resultsFor } from "./results.js";

  let { page } = $props();
</script>

{#key $page.generation}
  <main>
    <a id="before" href="/before">Before</a>
    <div id="results">
      <div class="snippet" data-type="ad"><a href="https://ad.example/">An ad</a></div>
      {#each resultsFor($page.query, $page.count) as result, place ($page.keyed ? result.url : place)}
        <div class="snippet" data-type="web" style="--results: {$page.count}">
          <a href={result.url}><h2 class="title">{result.title}</h2></a>
          <div class="generic-snippet"><div class="content">{result.snippet}</div></div>
        </div>
      {/each}
    </div>
    <a id="after" href="/after">After</a>
  </main>
{/key}
