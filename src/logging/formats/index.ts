export { exportFile } from './export/export-file'
export { type ImportedFile, importFile, type ImportFileOptions } from './import/import-file'
