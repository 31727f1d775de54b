// The frame around a page shows that page's findings, through the API that the console has too.
const list = document.querySelector('#found')
const lines = [...document.querySelectorAll('#source li')]
let shown = ''

function item({ kind, severity, summary, callSource: { file, line } }) {
  const link = Object.assign(document.createElement('a'), { href: '/__cpu/#/findings', target: '_blank' })
  const chip = Object.assign(document.createElement('span'), { className: 'chip fault', title: severity })
  chip.append(kind)
  link.append(chip, ` ${file}:${line} ↗`)
  const element = document.createElement('li')
  element.append(link, Object.assign(document.createElement('p'), { textContent: summary }))
  return element
}

async function refresh() {
  const all = await window.frontcpu.debugger.getFindings()
  const own = all.filter(({ callSource }) => callSource?.file === list.dataset.file)
  const findings = [...new Map(own.map((finding) => [finding.group, finding])).values()]
  const ids = findings.map(({ id }) => id).join()
  if (ids !== shown) {
    shown = ids
    list.replaceChildren(...findings.map(item))
    lines.forEach((line, index) =>
      line.classList.toggle(
        'blamed',
        findings.some(({ callSource }) => callSource.line === index + 1),
      ),
    )
  }
  setTimeout(refresh, 700)
}

setTimeout(refresh, 700)
