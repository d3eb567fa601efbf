"""`fedps demo`: an offline search engine, a made-up history, and a throwaway browser."""
