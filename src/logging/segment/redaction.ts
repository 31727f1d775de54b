export type { RedactionRules } from '../../capture/redaction/redactor'
