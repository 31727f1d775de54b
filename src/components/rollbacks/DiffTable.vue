<template>
  <table>
    <slot />
  </table>
</template>

<style scoped>
table {
  width: 100%;
  border-spacing: 0;
  table-layout: fixed;
}
table :deep(:is(th, td)) {
  padding: 5px var(--space-2) 5px 0;
  text-align: left;
  vertical-align: baseline;
  overflow-wrap: anywhere;
}
table :deep(th) {
  color: var(--text-muted);
  font-size: var(--text-sm);
  font-weight: 500;
}
table :deep(tbody :is(th, td)) {
  border-top: 1px solid var(--border);
  font-weight: 400;
}
</style>
