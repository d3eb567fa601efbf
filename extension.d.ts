// Globals that the extension's JSDoc types cannot declare themselves.

declare var fedpsEngines: Engine[];
declare var navigation: EventTarget | undefined;

interface Document {
  readonly prerendering?: boolean;
}
