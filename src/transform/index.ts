import type MagicString from 'magic-string'
import { AwaitMarker } from './awaits'
import { DeclarationMarker } from './declarations'
import { Edits } from './edits'
import { FunctionSites, SiteMarker } from './site-marker'
import { type Locate, SiteTable } from './site-table'
import { afterDirectives, forEachChild, isFunction, isQuotedInErrors, type SyntaxNode } from './syntax'

/** One of the app's own modules. A library's keeps its causes, but has no sites. */
export interface AppModule {
  file: string
  locate: Locate
}

interface Scope {
  awaits: AwaitMarker
  sites: FunctionSites
}

const NAMING_PARENTS = new Set(['VariableDeclarator', 'Property', 'MethodDefinition', 'PropertyDefinition'])

/** Makes a module keep its causes, and tell its lines. Undefined where there is nothing to change. */
export function traceModule(code: string, syntaxTree: object, app?: AppModule): MagicString | undefined {
  const program = syntaxTree as SyntaxNode
  const edits = new Edits()
  const registration = edits.at(afterDirectives(program.body as SyntaxNode[], code.length))
  const table = app && new SiteTable(code, app.file, app.locate)
  const sites = table && new SiteMarker(edits, table)
  const declarations = table && new DeclarationMarker(edits, table, program)
  const awaitOffsets = Array.from(code.matchAll(/\bawait\b/g), ({ index }) => index)
  /** Awaits after which the declarator or loop around them resumes. */
  const resumedOutside = new Set<SyntaxNode>()

  function visitScope(node: SyntaxNode, body: SyntaxNode, name: string | undefined, outer?: Scope): void {
    const scope = {
      awaits: new AwaitMarker(edits, body),
      sites: new FunctionSites(name, node.params ?? [], outer?.sites),
    }
    scope.sites.returnsValue = !Array.isArray(body.body)
    visitChildren(node, scope, false)
    scope.awaits.finish()
    scope.sites.finish()
  }

  function visitChildren(node: SyntaxNode, scope: Scope, isQuoted: boolean): void {
    forEachChild(node, (child, key) => {
      // Most of a library has no `await`, and is passed over.
      if (app || hasOffsetWithin(awaitOffsets, child))
        visit(child, node, scope, isQuotedInErrors(node, key, isQuoted))
    })
  }

  function markLoop(statement: SyntaxNode, { awaits }: Scope): void {
    let loop = statement
    while (loop.type === 'LabeledStatement') loop = loop.body as SyntaxNode
    if (loop.type !== 'ForOfStatement' || !loop.right) return
    const awaitsItsList = loop.right.type === 'AwaitExpression'
    if (awaitsItsList) resumedOutside.add(loop.right)
    if (awaitsItsList || loop.await) awaits.markLoop(statement, loop.body as SyntaxNode)
  }

  function visit(node: SyntaxNode, parent: SyntaxNode, scope: Scope, isQuoted: boolean): void {
    if (isFunction(node))
      return visitScope(node, node.body as SyntaxNode, nameOfFunction(node, parent), scope)
    const { awaits } = scope
    const awaitsBefore = awaits.count
    let finish: ((heldAwait: boolean) => void) | undefined
    switch (node.type) {
      case 'ExpressionStatement':
        edits.noteStatement(node)
        break
      case 'ReturnStatement':
        scope.sites.returnsValue ||= Boolean(node.argument)
        break
      case 'AwaitExpression':
        awaits.markAwait(node, resumedOutside.has(node))
        break
      case 'VariableDeclarator':
        scope.sites.declare(node.id)
        if (node.id?.type !== 'ArrayPattern' || node.init?.type !== 'AwaitExpression') break
        resumedOutside.add(node.init)
        awaits.markDeclarator(node)
        break
      case 'LabeledStatement':
      case 'ForOfStatement':
        if (parent.type !== 'LabeledStatement') markLoop(node, scope)
        break
      case 'TryStatement':
        finish = awaits.markTry(node)
        break
      case 'CallExpression':
        if (parent.type === 'ChainExpression' || declarations?.mark(node, parent) || isQuoted) break
        finish = sites?.markCall(node, node, scope.sites)
        break
      case 'ChainExpression': {
        const last = node.expression as SyntaxNode
        if (last.type === 'CallExpression' && !isQuoted && parent.operator !== 'delete')
          finish = sites?.markCall(node, last, scope.sites)
        break
      }
      case 'AssignmentExpression':
        if (!isQuoted) sites?.markAssignment(node, scope.sites)
        break
      case 'UpdateExpression':
      case 'UnaryExpression':
        if (!isQuoted && (node.type === 'UpdateExpression' || node.operator === 'delete'))
          sites?.markUpdate(node, scope.sites)
    }
    visitChildren(node, scope, isQuoted)
    finish?.(awaits.count > awaitsBefore)
  }

  visitScope(program, program, undefined)
  registration.before = table?.registration() ?? ''
  return edits.applyTo(code)
}

/** Undefined for a callback, and empty where the name is computed. */
function nameOfFunction(node: SyntaxNode, parent: SyntaxNode): string | undefined {
  if (node.type === 'FunctionDeclaration') return node.id?.name ?? ''
  return NAMING_PARENTS.has(parent.type) ? ((parent.id ?? parent.key)?.name ?? '') : undefined
}

function hasOffsetWithin(offsets: readonly number[], { start, end }: SyntaxNode): boolean {
  let [low, high] = [0, offsets.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (offsets[middle] < start) low = middle + 1
    else high = middle
  }
  return offsets[low] < end
}
