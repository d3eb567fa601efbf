// Every search engine's page, as data. docs/engines.md explains the fields.
// Content scripts cannot import, so this file sets a global: modules import it for that effect.

/**
 * @typedef {object} Engine
 * @property {string} id As it appears in the search log.
 * @property {string} name
 * @property {string} [search] The address to which an encoded query is appended.
 * @property {boolean} [paid] Searches cost the user money.
 * @property {string[]} hosts "*." stands for any subdomain. Empty if the user gives the address.
 * @property {string} runsOn The paths that the content script loads on, as in a match pattern.
 * @property {RegExp} path The path of a result page.
 * @property {string[]} query Names of the parameter or form field that holds the query.
 * @property {Record<string, RegExp>} [webTab] What these parameters hold, if present, on the web tab.
 * @property {string} [otherTab] Found only on other tabs, where the address does not tell.
 * @property {RegExp} [otherHost] The hosts of other tabs.
 * @property {Paging} [paging]
 * @property {"nodes" | "styles"} moves "styles" where a framework owns the list.
 * @property {string} list Holds the results, and what lies between them.
 * @property {string} result One organic result, with all that should move with it.
 * @property {string} [rest] The siblings after `result` that belong to it.
 * @property {string} [exclude] Nothing in, or holding, one of these is organic.
 * @property {string} title In or around the result's link.
 * @property {string} [titleAttribute] Read instead of the title's text, where present.
 * @property {string} snippet
 * @property {string} [destination] An attribute, on or in the result, that beats the link's href.
 * @property {Opaque} [opaque]
 * @property {string} [empty] Found when the engine has no results.
 * @property {RegExp} [challenge] The address of its captcha page.
 */

/**
 * @typedef {object} Paging
 * @property {string} parameter
 * @property {number} first Its value on the first page.
 * @property {number} [results] How many results one step of it skips, if not one.
 * @property {string} [field] A form field with its value, for posted searches.
 * @property {string} [nextOffset] A form field with the next page's offset, for posted searches.
 */

/**
 * @typedef {object} Opaque
 * @property {RegExp} link An href that hides its destination.
 * @property {string} address Where the result shows its address.
 * @property {string} [siteName] Where it names its site.
 */

globalThis.fedpsEngines = /** @type {Engine[]} */ ([
  {
    id: "google",
    name: "Google",
    search: "https://www.google.com/search?q=",
    hosts: `com ad ae com.af com.ag al am co.ao com.ar as at com.au az ba com.bd be bf bg com.bh bi
      bj com.bn com.bo com.br bs bt co.bw by com.bz ca cat cd cf cg ch ci co.ck cl cm cn com.co
      co.cr com.cu cv com.cy cz de dj dk dm com.do dz com.ec ee com.eg es com.et fi com.fj fm fr ga
      ge gg com.gh com.gi gl gm gr com.gt gy com.hk hn hr ht hu co.id ie co.il im co.in iq is it je
      com.jm jo co.jp co.ke com.kh ki kg co.kr com.kw kz la com.lb li lk co.ls lt lu lv com.ly co.ma
      md me mg mk ml com.mm mn com.mt mu mv mw com.mx com.my co.mz com.na com.ng com.ni ne nl no
      com.np nr nu co.nz com.om com.pa com.pe com.pg com.ph com.pk pl pn com.pr ps pt com.py com.qa
      ro rs ru rw com.sa com.sb sc se com.sg sh si sk com.sl sn so sm sr st com.sv td tg co.th
      com.tj tl tm tn to com.tr tt com.tw co.tz com.ua co.ug co.uk com.uy co.uz com.vc co.ve co.vi
      com.vn vu ws co.za co.zm co.zw`
      .split(/\s+/)
      .map((suffix) => `www.google.${suffix}`),
    runsOn: "/search*",
    path: /^\/search$/,
    query: ["q", "as_q"],
    webTab: { tbm: /^$/, udm: /^(14|web|)$/ },
    paging: { parameter: "start", first: 0 },
    moves: "nodes",
    list: "#center_col, #rso",
    result: "[data-rpos], .g, .Ww4FFb, .tF2Cxc",
    exclude: ".related-question-pair, .g-blk, #tads, #bottomads, [data-text-ad]",
    title: ":is(.yuRUbf, .xe8e1b, [data-snhf]) a h3",
    snippet: ".VwiC3b, .ITZIwc, [data-sncf='1']",
    opaque: {
      link: /^(https:\/\/www\.google\.[a-z.]+)?\/goto\?/,
      address: "cite",
      siteName: ".VuuXrf",
    },
    empty: "#search:empty",
    challenge: /^https:\/\/[^/]+\/sorry\//,
  },
  {
    id: "bing",
    name: "Bing",
    search: "https://www.bing.com/search?q=",
    hosts: ["www.bing.com", "cn.bing.com"],
    runsOn: "/search*",
    path: /^\/search$/,
    query: ["q"],
    paging: { parameter: "first", first: 1 },
    moves: "nodes",
    list: "#b_results",
    result: "#b_results > li.b_algo",
    exclude: ".b_adSlug",
    title: "h2 a, a > h2",
    snippet: ".b_caption p, p[class*=b_lineclamp], .b_algoSlug",
    empty: "#b_results > .b_no",
  },
  {
    id: "duckduckgo",
    name: "DuckDuckGo",
    search: "https://duckduckgo.com/?q=",
    hosts: ["", "safe.", "start.", "noai."].map((prefix) => `${prefix}duckduckgo.com`),
    runsOn: "/*",
    path: /^\/$/,
    query: ["q"],
    webTab: {
      iax: /^(web|about|qa|)$/,
      iar: /^(web|)$/,
      iaxm: /^$/,
      ia: /^(?!(images|videos|news|chat)$)/,
    },
    moves: "styles",
    list: "ol:has(> li[data-layout])",
    result: "li[data-layout=organic]",
    title: "a[data-testid=result-title-a]",
    snippet: "[data-result=snippet]",
  },
  {
    id: "duckduckgo-html",
    name: "DuckDuckGo HTML",
    search: "https://html.duckduckgo.com/html/?q=",
    hosts: ["html.duckduckgo.com", "duckduckgo.com"],
    runsOn: "/html*",
    path: /^\/html\/?$/,
    query: ["q"],
    paging: { parameter: "s", first: 0, nextOffset: ".nav-link input[name=s]" },
    moves: "nodes",
    list: "#links",
    result: ".web-result",
    exclude: ".result--ad, .result--no-result",
    title: "a.result__a",
    snippet: ".result__snippet",
    empty: ".no-results",
  },
  {
    id: "duckduckgo-lite",
    name: "DuckDuckGo Lite",
    search: "https://lite.duckduckgo.com/lite/?q=",
    hosts: ["lite.duckduckgo.com", "duckduckgo.com"],
    runsOn: "/lite*",
    path: /^\/lite\/?$/,
    query: ["q"],
    paging: { parameter: "s", first: 0, nextOffset: ".next_form input[name=s]" },
    moves: "nodes",
    list: "table:has(a.result-link)",
    result: "tr:has(> td > a.result-link)",
    rest: "tr:not(:has(a.result-link, form), .result-sponsored)",
    exclude: ".result-sponsored",
    title: "a.result-link",
    snippet: "td.result-snippet",
    empty: ".no-results",
  },
  {
    id: "baidu",
    name: "Baidu",
    search: "https://www.baidu.com/s?ie=utf-8&wd=",
    hosts: ["www.baidu.com"],
    runsOn: "/*",
    path: /^\/(s|baidu)$/,
    query: ["wd", "word"],
    webTab: { tn: /^(?!(news|vsearch)$)/, pd: /^$/ },
    paging: { parameter: "pn", first: 0 },
    moves: "nodes",
    list: "#content_left",
    result: "#content_left > .result.c-container",
    exclude: "[data-tuiguang], .ec-tuiguang",
    title: "h3 a",
    snippet: "[data-module=abstract], .c-abstract, [class*=content-right]",
    destination: "mu",
    opaque: { link: /^https?:\/\/www\.baidu\.com\/link\?/, address: ".c-showurl" },
    empty: ".nors",
    challenge: /^https:\/\/wappass\.baidu\.com\//,
  },
  {
    id: "brave",
    name: "Brave Search",
    search: "https://search.brave.com/search?q=",
    hosts: ["search.brave.com"],
    runsOn: "/*",
    path: /^\/search$/,
    query: ["q"],
    paging: { parameter: "offset", first: 0, results: 20 },
    moves: "styles",
    list: "#results",
    result: "#results > .snippet[data-type=web]",
    title: "a .title",
    snippet: ".generic-snippet .content, .snippet-description",
  },
  {
    id: "startpage",
    name: "Startpage",
    search: "https://www.startpage.com/sp/search?query=",
    hosts: ["*.startpage.com"],
    runsOn: "/*",
    path: /^\/(sp|do|rvd)\/d?search/,
    query: ["query", "q"],
    webTab: { cat: /^(web|)$/ },
    otherTab: "form#search input[name=cat]:not([value=web], [value=''])",
    paging: {
      parameter: "page",
      first: 1,
      results: 10,
      field: "form[aria-label^='current page'] input[name=page]",
    },
    moves: "styles",
    list: ".w-gl",
    result: ".w-gl > .result",
    title: "a.result-title",
    snippet: "p.description",
  },
  {
    id: "ecosia",
    name: "Ecosia",
    search: "https://www.ecosia.org/search?q=",
    hosts: ["www.ecosia.org"],
    runsOn: "/*",
    path: /^\/search$/,
    query: ["q"],
    paging: { parameter: "p", first: 0, results: 10 },
    moves: "styles",
    list: "div:has(> [data-test-id=mainline-result-web])",
    result: "[data-test-id=mainline-result-web]",
    title: "a.result__link > h2, a > [data-test-id=result-title]",
    snippet: ".web-result__description, [data-test-id=web-result-description]",
    empty: "[data-test-id=web-no-results]",
  },
  {
    id: "yahoo",
    name: "Yahoo",
    search: "https://search.yahoo.com/search?p=",
    hosts: ["*.search.yahoo.com"],
    runsOn: "/search*",
    path: /^\/search(;|$)/,
    query: ["p", "q"],
    otherHost: /\b(news|images|video|shopping)\.search\./,
    paging: { parameter: "b", first: 1 },
    moves: "nodes",
    list: "#web",
    result: "#web ol.searchCenterMiddle > li:has(.algo)",
    title: "a > h3, h3 > a",
    titleAttribute: "aria-label",
    snippet: ".compText",
    empty: ".zrp",
  },
  {
    id: "yandex",
    name: "Yandex",
    search: "https://yandex.com/search/?text=",
    hosts: [
      "ya.ru",
      ...["ru", "com", "com.tr", "by", "kz", "uz", "eu"].map((suffix) => `yandex.${suffix}`),
    ],
    runsOn: "/search*",
    path: /^\/search\/?$/,
    query: ["text"],
    paging: { parameter: "p", first: 0, results: 10 },
    moves: "styles",
    list: "#search-result",
    result: "#search-result > li.serp-item:not([data-fast-name])",
    exclude: ".AdvLabel",
    title: "a.OrganicTitle-Link",
    snippet: ".OrganicTextContentSpan",
    empty: ".EmptySearchResults, .RequestMeta-Message",
    challenge: /^https:\/\/[^/]+\/showcaptcha/,
  },
  {
    id: "sogou",
    name: "Sogou",
    search: "https://www.sogou.com/web?query=",
    hosts: ["www.sogou.com", "sogou.com"],
    runsOn: "/web*",
    path: /^\/web$/,
    query: ["query"],
    paging: { parameter: "page", first: 1, results: 10 },
    moves: "nodes",
    list: ".results",
    result: ".results > .vrwrap:is(:not([id^=sogou_vr_]), [id^=sogou_vr_30000000])",
    title: "h3 a",
    snippet: ".space-txt, .star-wiki",
    destination: "data-url",
    opaque: { link: /^(https:\/\/www\.sogou\.com)?\/link\?/, address: ".citeurl, cite" },
    challenge: /^https?:\/\/[^/]+\/antispider/,
  },
  {
    id: "mojeek",
    name: "Mojeek",
    search: "https://www.mojeek.com/search?q=",
    hosts: ["www.mojeek.com"],
    runsOn: "/search*",
    path: /^\/search$/,
    query: ["q"],
    webTab: { fmt: /^(html|summary|)$/ },
    paging: { parameter: "s", first: 1 },
    moves: "nodes",
    list: "ul.results-standard",
    result: "ul.results-standard > li",
    title: "h2 a",
    snippet: "p.s",
  },
  {
    id: "kagi",
    name: "Kagi",
    search: "https://kagi.com/search?q=",
    paid: true,
    hosts: ["kagi.com"],
    runsOn: "/*search*",
    path: /^(\/html)?\/search$/,
    query: ["q"],
    moves: "nodes",
    list: "main, #main",
    result: "._ext_ub_r, .search-result",
    exclude: ".inline-content",
    title: "a._ext_ub_t, a.__sri_title_link",
    snippet: ".__sri-desc",
  },
  {
    id: "searxng",
    name: "SearXNG",
    hosts: [],
    runsOn: "/*",
    path: /\/(search)?$/,
    query: ["q"],
    otherTab: "#urls:has(article[class*=category-]):not(:has(article.category-general))",
    paging: { parameter: "pageno", first: 1, results: 10 },
    moves: "nodes",
    list: "#urls",
    result: "#urls article.result",
    exclude: ".result-images, .result-videos, .result-map",
    title: "h3 a",
    snippet: "p.content",
    empty: "#urls .dialog-error-block, #urls .dialog-error",
  },
]);
