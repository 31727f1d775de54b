<template>
  <span class="marker num" aria-hidden="true"><slot /></span>
</template>

<style>
:where(.marker) {
  flex: none;
  width: 18px;
  height: 18px;
  border: 1px solid var(--text-muted);
  border-radius: 50%;
  background: var(--surface);
  color: var(--text);
  font-size: 10px;
  font-weight: 600;
  line-height: 16px;
  text-align: center;
}
</style>
