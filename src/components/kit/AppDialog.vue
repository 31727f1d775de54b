<script setup lang="ts">
import { DialogClose, DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui'
import { t } from '../../ui/i18n'
import { isComposing } from '../../ui/keys'
import AppButton from './AppButton.vue'

/** With `@submit` its content is a form, which Enter and a submit button among its actions send. */
defineProps<{ title: string; onSubmit?: () => void }>()
const open = defineModel<boolean>('open', { required: true })
</script>

<template>
  <DialogRoot v-model:open="open">
    <DialogPortal>
      <DialogOverlay class="dialog-scrim" />
      <DialogContent class="popup stack dialog" :aria-describedby="undefined">
        <DialogTitle class="dialog-title">{{ title }}</DialogTitle>
        <component
          :is="onSubmit ? 'form' : 'div'"
          class="stack"
          @submit.prevent="onSubmit?.()"
          @keydown.enter="isComposing($event) && $event.preventDefault()"
        >
          <slot />
          <div v-if="$slots.actions" class="row dialog-actions"><slot name="actions" /></div>
        </component>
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
