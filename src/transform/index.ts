import type { Node, Program } from 'estree'
import type MagicString from 'magic-string'
import { AwaitMarker } from './awaits'
import { basesOf } from './basis'
import { DeclarationMarker } from './declarations'
import { Edits } from './edits'
import { FunctionSites } from './function-sites'
import { unmarkHotCode } from './hot-code'
import { LookMarker } from './looks'
import { Origins } from './origins'
import { SiteMarker } from './site-marker'
import { type AppModule, SiteTable } from './site-table'
import { afterDirectives, forEachChild, indexFrom, isFunction, isQuotedInErrors, runs } from './syntax'

export interface Traced {
  edited: MagicString
  siteCount: number
}

interface Scope {
  awaits: AwaitMarker
  sites: FunctionSites
}

const LOOP = /^(?:For(?:In|Of)?|(?:Do)?While)Statement$/

/** Makes a module keep its causes, and tell its lines. Undefined where there is nothing to change. */
export function traceModule(code: string, syntaxTree: object, app?: AppModule): Traced | undefined {
  const program = syntaxTree as Program
  const edits = new Edits()
  const registration = edits.at(afterDirectives(program.body, code.length))
  const waitOffsets = Array.from(code.matchAll(/\b(?:await|yield)\b/g), ({ index }) => index)
  const mayWait = ({ start, end }: Node): boolean => waitOffsets[indexFrom(waitOffsets, start)] < end
  const waits = (node: Node): boolean => mayWait(node) && runs(node, isWait)
  const table = app && new SiteTable(code, app)
  const origins = app && new Origins(program)
  const bases = app && basesOf(program)
  const sites = table && origins && bases && new SiteMarker(edits, table, origins, bases, waits)
  const looks = table && bases && new LookMarker(edits, table, bases, waits)
  const declarations = table && origins && new DeclarationMarker(edits, table, origins)
  /** Awaits after which the declarator or loop around them resumes. */
  const resumedOutside = new Set<Node>()
  const baseConstructors = new Set<Node>()
  const functions: FunctionSites[] = []

  function visitScope(node: Node, body: Node, parent: Node): void {
    const scope = { awaits: new AwaitMarker(edits, body), sites: new FunctionSites(node, parent) }
    scope.sites.makesThis = baseConstructors.has(node)
    functions.push(scope.sites)
    visitChildren(node, scope, false)
    scope.awaits.finish()
    scope.sites.finish()
  }

  function visitChildren(node: Node, scope: Scope, isQuoted: boolean): void {
    forEachChild(node, (child, key) => {
      // Most of a library has no `await`, and is passed over.
      if (app || mayWait(child)) visit(child, node, scope, isQuotedInErrors(node, key, isQuoted))
    })
  }

  function markLoop(statement: Node, scope: Scope): (() => void) | undefined {
    let loop = statement
    while (loop.type === 'LabeledStatement') loop = loop.body
    if (loop.type === 'ForOfStatement') {
      const awaitsItsList = loop.right.type === 'AwaitExpression'
      if (awaitsItsList) resumedOutside.add(loop.right)
      if (awaitsItsList || loop.await) scope.awaits.markLoop(statement, loop)
    }
    return LOOP.test(loop.type) ? sites?.markLoop(statement, scope.sites) : undefined
  }

  /** Returns what to call once the node's children have been visited. */
  function mark(node: Node, parent: Node, scope: Scope, isQuoted: boolean): (() => void) | undefined {
    switch (node.type) {
      case 'ExpressionStatement':
      case 'ThrowStatement':
        edits.noteStatement(node)
        break
      case 'VariableDeclaration':
        if (!LOOP.test(parent.type)) edits.noteStatement(node)
        break
      case 'ReturnStatement':
        edits.noteStatement(node)
        scope.sites.returnsValue ||= Boolean(node.argument)
        break
      case 'AwaitExpression':
        scope.awaits.markAwait(node, resumedOutside.has(node))
        break
      case 'VariableDeclarator':
        if (node.id.type !== 'ArrayPattern' || node.init?.type !== 'AwaitExpression') break
        resumedOutside.add(node.init)
        scope.awaits.markDeclarator(node)
        break
      case 'LabeledStatement':
      case 'DoWhileStatement':
      case 'ForInStatement':
      case 'ForOfStatement':
      case 'ForStatement':
      case 'WhileStatement':
        return parent.type === 'LabeledStatement' ? undefined : markLoop(node, scope)
      case 'TryStatement':
        return scope.awaits.markTry(node)
      case 'ClassBody': {
        // Its fields are set as instances are made, outside any loop that it stands in.
        const { isInLoop, makesThis } = scope.sites
        Object.assign(scope.sites, { isInLoop: false, makesThis: false })
        for (const member of 'superClass' in parent && parent.superClass ? [] : node.body)
          if (member.type === 'MethodDefinition' && member.kind === 'constructor')
            baseConstructors.add(member.value)
        return () => Object.assign(scope.sites, { isInLoop, makesThis })
      }
      case 'CallExpression':
        if (parent.type !== 'ChainExpression' && !declarations?.mark(node, parent) && !isQuoted)
          sites?.markCall(node, node, parent, scope.sites)
        break
      case 'ChainExpression':
        if (node.expression.type === 'CallExpression' && !isQuoted && !isDeletion(parent))
          sites?.markCall(node, node.expression, parent, scope.sites)
        break
      case 'AssignmentExpression':
        if (!isQuoted) sites?.markAssignment(node, scope.sites)
        break
      case 'UpdateExpression':
      case 'UnaryExpression':
        if (isQuoted || node.argument.type !== 'MemberExpression') break
        if (node.type === 'UpdateExpression' || isDeletion(node))
          sites?.markBefore(node, node, node.argument, scope.sites)
    }
    return undefined
  }

  function visit(node: Node, parent: Node, scope: Scope, isQuoted: boolean): void {
    if (isFunction(node)) return visitScope(node, node.body, parent)
    const finish = mark(node, parent, scope, isQuoted)
    if (!isQuoted) looks?.mark(node, scope.sites.name)
    visitChildren(node, scope, isQuoted)
    finish?.()
  }

  visitScope(program, program, program)
  unmarkHotCode(functions)
  registration.before = table?.registration() ?? ''
  const edited = edits.applyTo(code)
  return edited && { edited, siteCount: table?.rows.length ?? 0 }
}

const isDeletion = (node: Node): boolean => node.type === 'UnaryExpression' && node.operator === 'delete'

const isWait = (node: Node): boolean =>
  node.type === 'AwaitExpression' ||
  node.type === 'YieldExpression' ||
  (node.type === 'ForOfStatement' && node.await)
