// A function such as `getOrders` only hands its reply on. A race is in the caller that does something with it.
import { parse } from 'acorn'
import type { Function as FunctionNode, Node, Program } from 'estree'
import { forEachChild, identifierName, isFunction, namesIn, runs, targetsIn } from '../../transform/syntax'

const BUILT_IN = ['JSON', 'Promise', 'Object', 'Array', 'Math', 'String', 'Number', 'Boolean', 'console']

/** Null for what is no script by itself, such as a page with one inside. */
export function syntaxOf(text: string): Program | null {
  try {
    return parse(text, { ecmaVersion: 'latest', sourceType: 'module' }) as Program
  } catch {
    return null
  }
}

/** Whether the function that waits at `offset` returns a value, and from there on changes nothing outside itself. */
export function handsOn(program: Program, offset: number): boolean {
  const around: Node[] = []
  const descend = (node: Node): void => {
    if (!contains(node, offset)) return
    around.push(node)
    forEachChild(node, descend)
  }
  descend(program)
  const waiter = around.findLast(isFunction)
  // A minifier folds a function into its only caller, whose own line is then in no stack.
  if (around.some((node) => node.type === 'CallExpression' && node.callee === waiter)) return false
  const last = around.at(-1)
  const neighbours = around.flatMap((node): Node[] =>
    node.type === 'Program' || node.type === 'BlockStatement' ? node.body : [],
  )
  // A stack gives the place of the call until that has returned, and then that of its `await`.
  const call = last?.type === 'AwaitExpression' ? last.argument.start : offset
  return waiter !== undefined && isPure(waiter, call, neighbours, [])
}

const contains = ({ start, end }: Node, offset: number): boolean => start <= offset && offset < end

/** `neighbours` are the statements among which a function that it calls may be declared. */
function isPure(owner: FunctionNode, offset: number, neighbours: Node[], given: string[]): boolean {
  const nodes = nodesIn(owner.body)
  const own = new Set([...BUILT_IN, ...given, ...nodes.flatMap(namesDeclaredBy)])
  const isOwn = (node: Node): boolean => own.has(rootNameOf(node))

  function isHarmless(callee: Node): boolean {
    const name = identifierName(callee)
    const helper = neighbours.find((one) => one.type === 'FunctionDeclaration' && one.id?.name === name)
    if (!helper || !isFunction(helper)) return isFunction(callee) || isOwn(callee)
    const others = neighbours.filter((one) => one !== helper)
    return isPure(helper, 0, others, helper.params.flatMap(namesIn))
  }

  /** For a value that is dropped, awaited or returned, and so may be that of a call made for its effect. */
  function acts(node?: Node | null): boolean {
    if (node?.type === 'ChainExpression') return acts(node.expression)
    if (node?.type === 'SequenceExpression') return node.expressions.some(acts)
    if (node?.type === 'LogicalExpression') return acts(node.right)
    if (node?.type === 'ConditionalExpression') return acts(node.consequent) || acts(node.alternate)
    if (node?.type === 'UnaryExpression') return acts(node.argument)
    if (node?.type !== 'CallExpression' || node.end <= offset) return false
    const isTheRequest = contains(node, offset) && !node.arguments.some((one) => contains(one, offset))
    return !isTheRequest && !isHarmless(node.callee)
  }

  function hasEffect(node: Node): boolean {
    if (node.type === 'AssignmentExpression') return !targetsIn(node.left).every(isOwn)
    if (node.type === 'UpdateExpression') return !isOwn(node.argument)
    if (node.type === 'ExpressionStatement') return acts(node.expression)
    if (node.type === 'ReturnStatement' || node.type === 'AwaitExpression') return acts(node.argument)
    if (node.type === 'ArrowFunctionExpression') return acts(node.body)
    return callbacksOf(node).some((callback) => !isHarmless(callback))
  }

  const isReturn = (node: Node): boolean => node.type === 'ReturnStatement' && Boolean(node.argument)
  const returns = owner.body.type === 'BlockStatement' ? runs(owner.body, isReturn) : !acts(owner.body)
  return returns && !nodes.some((node) => node.end > offset && hasEffect(node))
}

function nodesIn(node: Node, found: Node[] = []): Node[] {
  found.push(node)
  forEachChild(node, (child) => nodesIn(child, found))
  return found
}

function namesDeclaredBy(node: Node): string[] {
  if (node.type === 'VariableDeclarator') return namesIn(node.id)
  if (node.type === 'CatchClause') return namesIn(node.param)
  return isFunction(node) ? node.params.flatMap(namesIn) : []
}

/** `a` of `a.b().c`. */
function rootNameOf(node: Node): string {
  if (node.type === 'MemberExpression') return rootNameOf(node.object)
  if (node.type === 'CallExpression') return rootNameOf(node.callee)
  if (node.type === 'AwaitExpression') return rootNameOf(node.argument)
  return identifierName(node) ?? ''
}

function callbacksOf(node: Node): Node[] {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return []
  return /^(?:then|catch|finally)$/.test(identifierName(node.callee.property) ?? '') ? node.arguments : []
}
