// A hunt's facts as English sentences. `clean` redacts, and is applied before anything is cut short.
import type { Step } from '../journey'
import type { Look } from '../page/look'
import { type EndDifference, writeText } from '../replay/outcome'
import { labelOf } from '../tape/request'
import type { HuntFault } from '../ways/judge'
import type { Trial } from '../ways/plan'

const MAX_QUOTE_LENGTH = 70
const MAX_REQUEST_LENGTH = 120
const PAGE_STEPS: Record<string, string> = {
  reload: 'the page is reloaded',
  goBack: 'Back is pressed',
  goForward: 'Forward is pressed',
  setViewportSize: 'the window is resized',
  evaluate: 'a script of the test’s is run',
  wheel: 'the page is scrolled',
}
const VERBS: Record<string, string> = {
  ...{ click: 'pressed', tap: 'tapped', dblclick: 'double-clicked', hover: 'pointed at', focus: 'focused' },
  ...{
    check: 'ticked',
    uncheck: 'unticked',
    blur: 'left',
    dragAndDrop: 'dragged',
    setInputFiles: 'given a file',
  },
  scrollIntoViewIfNeeded: 'scrolled to',
}

const cut = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text

export class Sentences {
  constructor(
    private readonly steps: readonly Step[],
    private readonly lookAt: (step: number) => Look | undefined,
    private readonly clean: (text: string) => string,
  ) {}

  /** Such as `“tea” is typed into “Search”`. */
  step(index: number): string {
    const { on, method, code, args } = this.steps[index]
    const { name, sort, row, hasNamesakes } = this.lookAt(index) ?? {}
    const unnamed = sort ? `the ${sort}` : (code ?? 'the page')
    const control =
      (name ? this.quote(name) : this.clean(unnamed)) + (hasNamesakes && row ? ` in ${this.quote(row)}` : '')
    const [value] = args
    if (method === 'goto') return `${this.clean(String(value).replace(/^\w+:\/\/[^/]*/, ''))} is opened`
    if (method in PAGE_STEPS) return PAGE_STEPS[method]
    if (on === 'mouse') return method === 'move' ? 'the mouse is moved' : 'the mouse is pressed'
    if (/^(?:fill|type|insertText)$/.test(method))
      return value ? `${this.quote(String(value))} is typed into ${control}` : `${control} is cleared`
    if (/^(?:press|down|up)$/.test(method)) return `${value} is pressed in ${control}`
    if (method !== 'selectOption') return `${control} is ${VERBS[method] ?? 'used'}`
    const options = [value]
      .flat()
      .map((option) => (typeof option === 'string' ? option : Object.values(Object(option))))
    return `${this.quote(options.join(', '))} is chosen in ${control}`
  }

  request({ calls }: Trial): string {
    const [first, ...others] = calls.map(({ asked }) =>
      cut(this.clean(labelOf(asked.request)), MAX_REQUEST_LENGTH),
    )
    return others.length > 0 ? `${first} and ${others.length} more` : first
  }

  /** The one change, as the first half of a sentence. */
  change(trial: Trial, until = trial.until): string {
    const { way, step, isRest } = trial
    const next = this.step(until) + (this.step(until) === this.step(step) ? ' again' : '')
    if (way === 'early') return `${next} straight after ${this.step(step)}, before its timeout has fired`
    const request = this.request(trial)
    if (way === 'late') return `${isRest ? 'the rest of ' : ''}the reply to ${request} comes after ${next}`
    if (way === 'twice') return `${next} while ${request} waits for its reply`
    return way === 'failed'
      ? `${request} gets a 500 when ${this.step(step)}`
      : `the reply to ${request} is overtaken by a later one when ${this.step(step)}`
  }

  /** What comes of it, as the second half. */
  harm({ kind, screen, writes, errors, stuck = [], isEmptied }: HuntFault): string {
    const [shown, lacked] = this.contrast(screen)
    const [astray, unsent] = [writes.extra, writes.missing].map(
      ([write]) => write && cut(this.clean(writeText(write)), MAX_REQUEST_LENGTH),
    )
    const [endsAt, belongsAt] = [screen.extra, screen.missing].map(
      ([line = '']) => /^address: \w+:\/\/[^/]*(.*)/.exec(this.clean(line))?.[1],
    )
    const thrown = errors.length > 0 && `${this.quote(errors[0].message)} is thrown and not caught`
    if (kind === 'double-submit') return 'it is sent twice'
    if (kind === 'dropped-input') return 'the app ignores it, though the control looked usable'
    if (kind === 'false-success')
      return `the page ends as it does on success${shown ? `, with ${shown}` : ''}`
    if (kind === 'unhandled-failure')
      return isEmptied
        ? 'the page is left empty'
        : thrown || `${stuck[0] === 'aria-busy' ? 'a busy mark' : this.mostTelling(stuck)} stays on the page`
    if (astray) return `the app sends ${astray}${unsent ? ` instead of ${unsent}` : ''}`
    if (unsent) return `the app never sends ${unsent}`
    if (endsAt && belongsAt) return `the page ends at ${endsAt} instead of ${belongsAt}`
    if (shown)
      return `the page shows ${shown}${lacked ? ` instead of ${lacked}` : ', which a patient user does not see'}`
    return lacked ? `the page lacks ${lacked}` : thrown || 'the page ends differently'
  }

  private quote(text: string): string {
    return `“${cut(this.clean(text), MAX_QUOTE_LENGTH)}”`
  }

  /** The line that says most, in words and without the snapshot's notation. */
  private mostTelling(lines: readonly string[]): string | undefined {
    const line = tellingLine(lines)
    if (line === undefined) return undefined
    const [, role, name, marks = '', value] =
      /^'?([\w/]+)(?: "((?:[^"\\]|\\.)*)")?([^:]*)(?:: "?(.*?)"?)?$/.exec(this.clean(line)) ?? []
    const states = marks.match(/(?<=\[)(?:disabled|checked|pressed|selected|expanded)/g)
    const state = states ? ` (${states.join(', ')})` : ''
    if (role && name === undefined && value === undefined) return `an unnamed ${role}${state}`
    if (/^(?:text|search|combo)box$/.test(role) && name)
      return `${value ? this.quote(value) : 'nothing'} in ${this.quote(name)}${state}`
    return /dialog$/.test(role)
      ? `the dialog ${this.quote(name ?? '')}`
      : this.quote(value ?? name ?? line) + state
  }

  /** Two lines that would read the same are quoted as they are, from just before where they part. */
  private contrast({ extra, missing }: EndDifference): (string | undefined)[] {
    const [shown, lacked] = [extra, missing].map((lines) => this.mostTelling(lines))
    if (shown === undefined || shown !== lacked) return [shown, lacked]
    const both = [extra, missing].map((lines) => this.clean(tellingLine(lines) ?? ''))
    const parting = [...both[0].split(''), ''].findIndex((sign, index) => sign !== both[1][index])
    const start = Math.max(parting - MAX_QUOTE_LENGTH / 2, 0)
    return both.map((line) => this.quote((start > 0 ? '…' : '') + line.slice(start)))
  }
}

function tellingLine(lines: readonly string[]): string | undefined {
  const worded = lines.filter((line) => !line.startsWith('/') && /[:"]/.test(line))
  return worded.find((one) => !one.startsWith('address: ')) ?? worded.at(0) ?? lines.at(0)
}
