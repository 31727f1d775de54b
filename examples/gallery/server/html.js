import { readFileSync } from 'node:fs'
import { CASES, LIBRARIES, pageOf } from '../cases.js'

const VARIANT_NAMES = { bug: 'The bug', fixed: 'Fixed', sound: 'Sound' }
const TOKENS =
  /(\/\/ .*)|('[^']*'|`[^`]*`)|\b(import|from|export|default|const|let|var|function|async|await|return|if|for|while|try|catch|finally|throw|new)\b(?!=)/g

const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')
const prose = (text) => escape(text).replace(/`(.*?)`/g, '<code>$1</code>')
const read = (file) => readFileSync(new URL(`../${file}`, import.meta.url), 'utf8').trimEnd()

function chip({ proves, kind = proves, variants }, variant = variants[0]) {
  if (variant !== 'bug') return `<span class="chip sound">${variant}</span>`
  return kind ? `<span class="chip fault">${kind}</span>` : '<span class="chip">no finding</span>'
}

const documentOf = (title, body) => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/site/style.css">
<title>${title}</title>
</head>
<body>${body}</body>
</html>`

const frame = (title, body) =>
  documentOf(
    title,
    `<header><a href="/">Gallery of bugs</a><a href="/__cpu/" target="_blank">Open the dashboard ↗</a></header>
    <main>${body}</main>`,
  )

export function indexPage() {
  const card = (entry) =>
    `<a class="card" href="${pageOf(entry, entry.variants[0]).path}">${chip(entry)}<h3>${entry.title}</h3><p>${prose(entry.story)}</p></a>`
  const sections = Object.entries(LIBRARIES).map(([library, { label }]) => {
    const cards = CASES.filter((entry) => entry.library === library).map(card)
    return `<h2>${label}</h2><div class="cards">${cards.join('')}</div>`
  })
  return frame(
    'Gallery of bugs',
    `<h1>Async bugs, each beside its fix</h1>
    <p class="lead">These are ordinary pages. All that they have of FrontCPU is one line in <code>vite.config.js</code>.
    Make a bug happen and see it named. The sound pages only look guilty, and get no finding.</p>${sections.join('')}`,
  )
}

/** The page's source, with the lines marked that its twin lacks. */
function listing({ file, twinFile }) {
  const shared =
    twinFile &&
    new Set(
      read(twinFile)
        .split('\n')
        .map((line) => line.trim()),
    )
  const lines = read(file)
    .split('\n')
    .map((line) => {
      const coloured = escape(line).replace(
        TOKENS,
        (token, comment, string) =>
          `<span class="${comment ? 'comment' : string ? 'string' : 'keyword'}">${token}</span>`,
      )
      return `<li${shared && !shared.has(line.trim()) ? ' class="differs"' : ''}>${coloured}</li>`
    })
  return `<ol id="source" tabindex="0" aria-label="Source">${lines.join('')}</ol>`
}

function app({ entry, file }) {
  const { main } = LIBRARIES[entry.library]
  const script = entry.isClassic ? `<script src="/${file}">` : `<script type="module" src="/${main ?? file}">`
  const markup = main ? '' : read(`${entry.id}.html`)
  return `<div id="app" data-name="${entry.name}" data-file="${file.split('/')[1]}">${markup}</div>${script}</script>`
}

/** The app alone, with no link that would lead a hunt into the rest of the gallery. */
export const barePage = (page) => documentOf(page.entry.title, `<main>${app(page)}</main>`)

export function casePage(page, { isInstant }) {
  const { entry, variant, path, file } = page
  const link = (href, text, isCurrent) =>
    `<a href="${href}"${isCurrent ? ' aria-current="page"' : ''}>${text}</a>`
  const search = isInstant ? '?server=instant' : ''
  const variants = entry.variants.map((other) =>
    link(pageOf(entry, other).path + search, VARIANT_NAMES[other], other === variant),
  )
  return frame(
    `${entry.title}: ${VARIANT_NAMES[variant]}`,
    `<p class="above">${LIBRARIES[entry.library].label} ${chip(entry, variant)}</p>
    <h1>${entry.title}</h1>
    <p class="lead">${prose(variant === 'fixed' ? entry.fix : entry.story)}</p>
    <div class="switches">
      <nav aria-label="Version">${variants.join('')}</nav>
      <nav aria-label="Server">${link(path, 'Uneven server', !isInstant)}${link(`${path}?server=instant`, 'Instant server', isInstant)}</nav>
    </div>
    <div class="columns ${variant}">
      <div>
        <section><h2>Try it</h2><p class="hint">${prose(entry.tryIt)}</p>${app(page)}</section>
        <section><h2>What FrontCPU found</h2><ul id="found" data-file="${file}" aria-live="polite"></ul></section>
      </div>
      <section><h2><code>${file}</code></h2>${listing(page)}</section>
    </div>
    <script type="module" src="/site/found.js"></script>`,
  )
}
