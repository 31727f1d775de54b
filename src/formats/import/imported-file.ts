import type { Job } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'
import type { RedactionRules } from '../../redaction/redactor'
import type { ImportFormat, Language } from '../format-names'

export interface ImportFileOptions {
  job: Job
  language?: Language
  redact?: RedactionRules
  /** The file is a HAR of the same run. The result holds both, and this recording is left as it is. */
  joinTo?: RecordingData
}

export interface ImportedFile {
  format: ImportFormat
  data: RecordingData
  simulated: boolean
  warnings: string[]
}
