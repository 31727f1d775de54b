export const STYLES = `
:host { all: initial; }
:host([hidden]), [hidden] { display: none !important; }
@media print { :host { display: none; } }
.layer { all: initial; position: fixed; }
.layer::backdrop { display: none; }
.pill, .panel {
  --surface: #fff; --text: #1c2128; --muted: #59636e; --border: #d1d9e0; --hover: #eff2f5;
  position: fixed; box-sizing: border-box;
  background: var(--surface); color: var(--text); font: 500 12px/1 system-ui, sans-serif;
}
@media (prefers-color-scheme: dark) {
  .pill, .panel { --surface: #1b1f26; --text: #e6edf3; --muted: #9da7b3; --border: #3d444d; --hover: #2a303a; }
}
button, a { all: unset; display: flex; align-items: center; cursor: pointer; user-select: none; }
button:hover, a:hover { background: var(--hover); }
.pill {
  left: 12px; bottom: 12px; gap: 7px; height: 32px; padding: 0 11px; border: 1px solid var(--border);
  border-radius: 16px; box-shadow: 0 2px 8px #0003;
}
.pill.found { border-color: #cf222e; }
.count { color: var(--muted); font-variant-numeric: tabular-nums; }
.found .count { padding: 4px 7px; margin-right: -6px; border-radius: 10px; background: #cf222e; color: #fff; }
.panel {
  inset: auto 0 0; display: grid; grid-template-rows: 32px minmax(0, 1fr); height: max(62vh, min(420px, 100vh));
  border-top: 1px solid var(--border); box-shadow: 0 -4px 24px #0003;
}
.bar { display: flex; justify-content: flex-end; border-bottom: 1px solid var(--border); }
.bar > * { padding: 0 12px; color: var(--muted); white-space: nowrap; }
.bar > :last-child { color: var(--text); }
iframe { width: 100%; height: 100%; border: 0; }
`
