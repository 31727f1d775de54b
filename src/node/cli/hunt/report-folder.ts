// The files that a hunt leaves. Each finding's are written as it is found, so an interruption loses none.
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { HuntFinding } from '../../../hunt/result'
import type { CallSource } from '../../../model/call-source'
import { proofText, recordProof } from '../../playwright/proof-recording'

const NAMES = {
  patient: 'patient.png',
  hurried: 'hurried.png',
  test: 'proof.spec.js',
  recording: 'recording.fcpu',
}

export interface KeptFinding {
  finding: HuntFinding
  /** Its own folder in the report's. */
  name: string
  /** The paths of those that were written. */
  files: Partial<typeof NAMES>
  write?: CallSource
}

/** An indented block is the one kind of Markdown that no text of the app's can break out of. */
const verbatim = (text: string): string => text.replace(/^/gm, '    ')

export class ReportFolder {
  readonly kept: KeptFinding[] = []

  /** With no path, a temporary folder is made for the first finding, where no dev server is watching. */
  constructor(public path: string | undefined) {
    if (path !== undefined) mkdirSync(path, { recursive: true })
  }

  async add(finding: HuntFinding): Promise<void> {
    this.path ??= mkdtempSync(join(tmpdir(), 'frontcpu-hunt-'))
    const kept: KeptFinding = { finding, name: `${this.kept.length + 1}-${finding.kind}`, files: {} }
    this.kept.push(kept)
    const folder = join(this.path, kept.name)
    mkdirSync(folder, { recursive: true })
    const save = (file: keyof typeof NAMES, content: string | Uint8Array | undefined): void => {
      if (content === undefined) return
      const path = join(folder, NAMES[file])
      writeFileSync(path, content)
      kept.files[file] = path
    }
    save('patient', finding.patient.picture)
    save('hurried', finding.hurried.picture)
    save('test', finding.test)
    this.write('The hunt had not ended when this was written.')
    const { file, write } = await recordProof(finding)
    save('recording', file)
    kept.write = write
  }

  /** `json` is written beside it. */
  write(ending: string, json?: string): void {
    if (this.path === undefined) return
    const sections = this.kept.flatMap((kept) => {
      const link = (file: keyof typeof NAMES): string => `(${kept.name}/${NAMES[file]})`
      return [
        `## ${kept.name}`,
        verbatim(keptText(kept)),
        `| Patient | Hurried |\n| --- | --- |\n| ![Patient]${link('patient')} | ![Hurried]${link('hurried')} |`,
        `[The test]${link('test')} · [The recording]${link('recording')}`,
      ]
    })
    const warning = 'The pictures are not redacted. Look at them before you share this folder.'
    const blocks = ['# Hunt', verbatim(ending), ...(sections.length > 0 ? [warning] : []), ...sections]
    writeFileSync(join(this.path, 'report.md'), `${blocks.join('\n\n')}\n`)
    if (json !== undefined) writeFileSync(join(this.path, 'report.json'), `${json}\n`)
  }
}

export const keptText = ({ finding, write, files }: KeptFinding): string =>
  proofText(finding, { write, ...files })

export function keptJson({ finding, write, files }: KeptFinding): object {
  const { kind, severity, way, group, summary, request, steps, difference, lines } = finding
  const [patient, hurried] = [finding.patient, finding.hurried].map(({ address, text }) => ({
    address,
    text,
  }))
  const callSource = lines.at(0)
  return {
    kind,
    severity,
    way,
    group,
    summary,
    request,
    steps,
    callSource,
    lines,
    write,
    difference,
    patient,
    hurried,
    files,
  }
}
