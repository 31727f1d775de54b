// The parts of the query language that need no recording, and so run on the page.
export { completeQuery, type Completions, valuesFor, type Vocabulary } from '../../query/complete'
export {
  FIELD_NAMES,
  FIELDS,
  type FieldName,
  type Operator,
  operatorsOf,
  phaseField,
  type Term,
} from '../../query/fields'
export { literal } from '../../model/glob'
export { type Mistake, type MistakeKind, parseQuery } from '../../query/parse'
export { exactly, printQuery } from '../../query/print'
export { quotedReading } from '../../query/quoted-reading'
