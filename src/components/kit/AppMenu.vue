<script setup lang="ts">
import {
  DropdownMenuContent,
  DropdownMenuGroup,
  DropdownMenuItem,
  DropdownMenuLabel,
  DropdownMenuPortal,
  DropdownMenuRoot,
  DropdownMenuTrigger,
} from 'reka-ui'
import AppIcon from './AppIcon.vue'
import type { MenuGroup } from './types'

/** Its one child is the button that opens it. */
const { align = 'end' } = defineProps<{ groups: MenuGroup[]; align?: 'start' | 'end' }>()
const emit = defineEmits<{ open: [] }>()
</script>

<template>
  <DropdownMenuRoot :modal="false" @update:open="$event && emit('open')">
    <DropdownMenuTrigger as-child><slot /></DropdownMenuTrigger>
    <DropdownMenuPortal>
      <DropdownMenuContent class="popup menu" :align="align" :side-offset="4" :collision-padding="8">
        <DropdownMenuGroup v-for="(group, index) in groups" :key="index" class="menu-group">
          <DropdownMenuLabel v-if="group.label" class="menu-label truncate">{{
            group.label
          }}</DropdownMenuLabel>
          <DropdownMenuItem
            v-for="(item, at) in group.items"
            :key="at"
            class="menu-item"
            @select="item.run()"
          >
            <span v-if="group.items.some((each) => each.icon)" class="menu-icon">
              <AppIcon v-if="item.icon" :name="item.icon" />
            </span>
            <span class="truncate">{{ item.label }}</span>
            <span v-if="item.hint" class="menu-hint num">{{ item.hint }}</span>
          </DropdownMenuItem>
        </DropdownMenuGroup>
        <DropdownMenuGroup v-if="$slots.note" class="menu-group menu-note">
          <DropdownMenuLabel><slot name="note" /></DropdownMenuLabel>
        </DropdownMenuGroup>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>

<style>
.popup.menu {
  min-width: 220px;
  max-width: min(440px, 100vw - 16px);
  max-height: var(--reka-dropdown-menu-content-available-height);
  overflow: auto;
  outline: none;
}
.menu-group {
  padding: var(--space-1);
}
.menu-group + .menu-group {
  border-top: 1px solid var(--border);
}
.menu-group.menu-note {
  position: sticky;
  bottom: 0;
  width: min(340px, 100vw - 18px);
  min-width: 100%;
  padding: var(--space-2) var(--space-3);
  background: var(--surface);
  color: var(--text-muted);
  font-size: var(--text-sm);
}
.menu-label {
  padding: var(--space-1) var(--space-2);
  color: var(--text-muted);
  font-size: var(--text-xs);
  font-weight: 500;
}
.menu-item {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  height: var(--control-height);
  padding: 0 var(--space-2);
  border-radius: 4px;
  outline: none;
  cursor: pointer;
}
.menu-item[data-highlighted] {
  background: var(--accent-soft);
}
.menu-icon {
  flex: 0 0 14px;
}
.menu-hint {
  margin-left: auto;
  padding-left: var(--space-4);
  color: var(--text-muted);
  font-size: var(--text-sm);
}
</style>
