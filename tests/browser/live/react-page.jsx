import { resultsFor } from "./results.js";

export function Page({ query, count, generation, keyed }) {
  return (
    <main key={generation}>
      <a id="before" href="/before">
        Before
      </a>
      <ol>
        <li data-layout="ad">
          <a href="https://ad.example/">An ad</a>
        </li>
        {resultsFor(query, count).map(({ url, title, snippet }, place) => (
          <li data-layout="organic" key={keyed ? url : place}>
            <h2>
              <a data-testid="result-title-a" href={url}>
                {title}
              </a>
            </h2>
            <div data-result="snippet">{snippet}</div>
          </li>
        ))}
      </ol>
      <a id="after" href="/after">
        After
      </a>
    </main>
  );
}
