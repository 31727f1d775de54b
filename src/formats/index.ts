export { exportFile, type ExportFileOptions } from './export/export-file'
export { importFile } from './import/import-file'
export type { ImportedFile, ImportFileOptions } from './import/imported-file'
