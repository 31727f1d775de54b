import { createEventHook } from '@vueuse/core'
import { defineStore } from 'pinia'
import { i18n, type Language } from '../ui/i18n'
import type { ExportFormat, ImportResult, RecordingInfo } from '../logging/client/types'
import type { ExportSelection } from '../formats/export/selected'
import { download } from '../ui/download'
import { formatCount } from '../ui/format'
import { useLoggerStore } from './logger'
import { useOpenRecordingStore } from './open-recording'
import { alreadyReported, type Phrase, type TaskReport, useTasksStore } from './tasks'

const EXTENSIONS: Record<ExportFormat, string> = {
  fcpu: 'fcpu',
  json: 'json',
  csv: 'csv',
  har: 'har',
  'chrome-trace': 'trace.json',
  otlp: 'otlp.json',
}
export const EXPORT_FORMATS = Object.keys(EXTENSIONS) as ExportFormat[]

const language = (): Language => i18n.global.locale.value as Language
const fileNameIn = (address: string): string =>
  decodeURIComponent(new URL(address, location.href).pathname.replace(/.*\//, ''))
const isHar = (file: File): boolean => /\.har(\.gz)?$/i.test(file.name)

export const useFilesStore = defineStore('files', () => {
  const logger = useLoggerStore()
  const tasks = useTasksStore()
  const { recordings } = logger.client

  /** Among several files each has a report, since only the last one is on screen. */
  function report(
    key: string,
    file: File,
    { id, warnings, events }: ImportResult,
    isOneOfMany = false,
  ): void {
    if (warnings.length === 0 && !isOneOfMany) return
    const [tone, words] =
      warnings.length > 0 ? (['warning', 'warnings'] as const) : (['info', 'done'] as const)
    const open = {
      label: ['shell.import.open'] as Phrase,
      run: () => void useOpenRecordingStore().pick({ id, own: false }),
    }
    tasks.reports.set(key, {
      tone,
      text: [`shell.import.${words}`, { name: file.name, events: formatCount(events) }],
      details: warnings,
      action: isOneOfMany ? open : undefined,
    })
  }

  function forgetImports(): void {
    for (const key of tasks.reports.keys()) if (/^(?:import|join)/.test(key)) tasks.reports.delete(key)
  }

  function joinOffer(
    file: File,
    aloneId: string,
    base: Pick<RecordingInfo, 'id' | 'name'>,
    key: string,
  ): TaskReport {
    const join = async (): Promise<void> => {
      tasks.reports.delete('join')
      const joined = await tasks.track('import', file.name, async (options) => {
        await recordings.open(base.id, options)
        return recordings.import(file, { ...options, join: true, language: language() })
      })
      tasks.reports.delete(key)
      report(key, file, joined)
      await recordings.remove(aloneId)
    }
    return {
      tone: 'info',
      text: ['shell.import.joinOffer', { name: base.name }],
      action: { label: ['shell.import.join'], run: () => void join().catch(alreadyReported) },
    }
  }

  /** A HAR goes last, so that it can be joined to a `front-cpu` export dropped with it. Gives the last one's id. */
  async function importFiles(files: readonly File[]): Promise<string | undefined> {
    let last: string | undefined
    let base: Pick<RecordingInfo, 'id' | 'name' | 'format'> | undefined = logger.recording
    forgetImports()
    for (const [index, file] of files.toSorted((a, b) => Number(isHar(a)) - Number(isHar(b))).entries()) {
      const key = `import ${index}`
      const result = await tasks
        .track(
          'import',
          file.name,
          (options) => recordings.import(file, { ...options, language: language() }),
          key,
        )
        .catch(alreadyReported)
      // A cancelled import has no report, and stops the rest.
      if (!result && !tasks.reports.has(key)) break
      if (!result) continue
      report(key, file, result, files.length > 1)
      if (result.format === 'har' && base?.format === 'front-cpu')
        tasks.reports.set('join', joinOffer(file, result.id, base, key))
      base = { ...result, name: file.name }
      last = result.id
    }
    return last
  }

  async function importUrl(address: string, name = fileNameIn(address)): Promise<string | undefined> {
    const file = await tasks
      .track('import', name, async ({ signal }) => {
        const response = await fetch(address, { signal })
        if (!response.ok) throw new Error(`HTTP ${response.status}`)
        return new File([await response.blob()], name)
      })
      .catch(alreadyReported)
    return file ? importFiles([file]) : undefined
  }

  async function exportAs(format: ExportFormat, selection: ExportSelection = {}): Promise<void> {
    const stem = (logger.recording?.name ?? '').replace(/(\.(fcpu|json|jsonl|har|gz))+$/i, '') || 'recording'
    const part = selection.query || selection.range ? '-result' : ''
    const name = `${stem}${part}.${EXTENSIONS[format]}${selection.gzip ? '.gz' : ''}`
    tasks.reports.delete('export')
    const blob = await tasks
      .track('export', name, (options) =>
        logger.client.exportFile(format, selection, { ...options, language: language() }),
      )
      .catch(alreadyReported)
    if (blob) download(blob, name)
  }

  const pickRequest = createEventHook()
  const pick = (): void => void pickRequest.trigger()

  return { pick, onPickRequest: pickRequest.on, importFiles, importUrl, exportAs }
})
