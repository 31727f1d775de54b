// A store tells nobody when a field that is blank already is reset, so the code has to show which fields it resets.
import type { Node } from 'estree'
import { identifierName, pathOf } from './syntax'

function isBlank(value: Node): boolean {
  if (value.type === 'Literal') return !value.value && !('regex' in value)
  return value.type === 'ArrayExpression'
    ? value.elements.length === 0
    : identifierName(value) === 'undefined'
}

/** Of `set({ user: null })`, and of `set((state) => ({ ...state, user: null }))`. */
function blanksOfArgument(given: Node | undefined): string[] {
  const record = given?.type === 'ArrowFunctionExpression' ? given.body : given
  if (record?.type !== 'ObjectExpression') return []
  return record.properties.flatMap((part) =>
    part.type === 'Property' && !part.computed && isBlank(part.value) ? (identifierName(part.key) ?? []) : [],
  )
}

/** The fields that a call blanks or, for a reducer's block of assignments, those that are blank after the last. */
export function blanksOf(node: Node): { at: Node; blanks: string } | undefined {
  if (node.type === 'CallExpression') {
    const keys = blanksOfArgument(node.arguments[0])
    return keys.length > 0 ? { at: node, blanks: keys.join(' ') } : undefined
  }
  if (node.type !== 'BlockStatement') return undefined
  const assignments = node.body
    .map((statement) => (statement.type === 'ExpressionStatement' ? statement.expression : statement))
    .filter((one) => one.type === 'AssignmentExpression')
    .filter(({ left }) => pathOf(left).length === 2)
  const keys = assignments.filter(({ right }) => isBlank(right)).map(({ left }) => pathOf(left)[1])
  return keys.length > 0 ? { at: assignments[assignments.length - 1], blanks: keys.join(' ') } : undefined
}
