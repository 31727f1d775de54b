<script setup lang="ts">
import { DialogClose, DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui'
import { useI18n } from 'vue-i18n'
import AppButton from './AppButton.vue'

defineProps<{ title: string }>()
const open = defineModel<boolean>('open', { required: true })
const { t } = useI18n()
</script>

<template>
  <DialogRoot v-model:open="open">
    <DialogPortal>
      <DialogOverlay class="dialog-scrim" />
      <DialogContent class="popup dialog" :aria-describedby="undefined">
        <DialogTitle class="dialog-title">{{ title }}</DialogTitle>
        <slot />
        <div v-if="$slots.actions" class="row dialog-actions"><slot name="actions" /></div>
        <DialogClose as-child>
          <AppButton class="dialog-close" variant="ghost" icon="close" :label="t('common.close')" />
        </DialogClose>
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>

<style>
.dialog-scrim {
  position: fixed;
  z-index: 50;
  inset: 0;
  background: var(--scrim);
}
.dialog {
  position: fixed;
  top: 14vh;
  left: 50%;
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: var(--space-3);
  width: 480px;
  max-height: 76vh;
  padding: var(--space-4);
  overflow: auto;
  overflow-wrap: anywhere;
  translate: -50%;
}
.dialog-title {
  padding-right: var(--space-5);
  font-size: var(--text-lg);
}
.dialog-actions {
  justify-content: flex-end;
}
.dialog-close {
  position: absolute;
  top: var(--space-3);
  right: var(--space-3);
}
</style>
