// The frame around a page shows that page's findings, through the API that the console has too.
const list = document.querySelector('#found')
const lines = [...document.querySelectorAll('#source li')]
let shown = '[]'

function item({ kind, severity, callSource: { file, line } }) {
  const link = Object.assign(document.createElement('a'), { href: '/__cpu/#/findings', target: '_blank' })
  const chip = Object.assign(document.createElement('span'), { className: 'chip fault', title: severity })
  chip.append(kind)
  link.append(chip, ` ${file}:${line} ↗`)
  const element = document.createElement('li')
  element.append(link)
  return element
}

async function refresh() {
  const all = await window.frontcpu.debugger.getFindings()
  const findings = all.filter(({ callSource }) => callSource?.file === list.dataset.file)
  const summary = JSON.stringify(findings.map(({ kind, callSource }) => [kind, callSource.line]))
  if (summary !== shown) {
    shown = summary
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
