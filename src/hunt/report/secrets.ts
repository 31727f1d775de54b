import { entryOf } from '../../model/collections'
import { parsedJson } from '../../model/server-message'
import { KnownSecrets } from '../../redaction/known-secrets'
import { REDACTED } from '../../redaction/names'
import { type RedactionRules, Redactor } from '../../redaction/redactor'
import type { Journey } from '../journey'
import type { Look } from '../page/look'
import { bodyOf } from '../tape/request'

/** A shorter secret would take pieces out of ordinary words. */
const MIN_TYPED_LENGTH = 3
const MAX_READ_BYTES = 200_000
const FIELD_VALUE = /^(\s*(?:- )?'?(?:textbox|searchbox|combobox|spinbutton) "(.*?)"[^:\n]*: )(.+)$/gm

/** Redacts a report's text, knowing every secret that the journey typed, stored, sent or was given. */
export class Secrets {
  private readonly redactor: Redactor
  private readonly typed = new Set<string>()
  private readonly variables = new Map<string, string>()
  private hasReadTape = false

  constructor(
    private readonly journey: Journey,
    rules?: RedactionRules,
  ) {
    this.redactor = new Redactor(rules, new KnownSecrets([]))
  }

  /** `looks` has the control of each step that was replayed. What went into any other is taken for a secret. */
  noteTyping(looks: readonly (Look | undefined)[]): void {
    this.typed.clear()
    this.journey.steps.forEach(({ method, args: [text] }, index) => {
      const names = looks[index]?.field
      const isSecret = names?.some((name) => this.redactor.secrecyOf(name) === 'secret') ?? true
      if (!/^(?:fill|type|insertText)$/.test(method) || !text || !isSecret) return
      this.typed.add(String(text))
      if (names) this.redactor.found(text)
    })
  }

  readonly redact = (text: string): string => {
    this.readTape()
    let clean = text.replace(FIELD_VALUE, (line, start: string, name: string) =>
      this.redactor.secrecyOf(name) === 'secret' ? start + REDACTED : line,
    )
    for (const secret of this.typed)
      if (secret.length >= MIN_TYPED_LENGTH)
        for (const spelling of [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
          clean = clean.replaceAll(spelling, REDACTED)
    return clean
      .split('\n')
      .map((line) => this.redactor.text(line))
      .join('\n')
  }

  /** Gives the environment variable that stands for a value in a generated test, if the value is a secret. */
  variableFor(value: string): string | undefined {
    if (!this.typed.has(value) && this.redact(value) === value) return undefined
    return entryOf(this.variables, value, () => `SECRET_${this.variables.size + 1}`)
  }

  private readTape(): void {
    if (this.hasReadTape) return
    this.hasReadTape = true
    const { tape, start } = this.journey
    const state = typeof start.storageState === 'object' ? start.storageState : undefined
    const cookies = [...(state?.cookies ?? []), ...tape.exchanges.flatMap((exchange) => exchange.cookies)]
    const stored = [...cookies, ...(state?.origins.flatMap(({ localStorage }) => localStorage) ?? [])]
    for (const { name, value } of stored) this.redactor.value({ [name]: parsedJson(value) ?? value })
    this.redactor.value([start.extraHTTPHeaders, start.httpCredentials])
    for (const { request, parts, channel } of tape.exchanges) {
      const reply = channel === 'browser' ? '' : bodyOf(parts).toString('utf8', 0, MAX_READ_BYTES)
      this.redactor.value([request, parsedJson(reply)])
    }
  }
}
