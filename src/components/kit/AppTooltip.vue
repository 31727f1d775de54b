<script setup lang="ts">
import { TooltipContent, TooltipPortal, TooltipProvider, TooltipRoot, TooltipTrigger } from 'reka-ui'

/** Explains its one child, which must be focusable, on hover and on focus. */
defineProps<{ text: string; disabled?: boolean }>()
</script>

<template>
  <TooltipProvider :delay-duration="250">
    <TooltipRoot :disabled="disabled">
      <TooltipTrigger as-child><slot /></TooltipTrigger>
      <TooltipPortal>
        <TooltipContent class="popup tooltip" :side-offset="6" :collision-padding="8">{{
          text
        }}</TooltipContent>
      </TooltipPortal>
    </TooltipRoot>
  </TooltipProvider>
</template>

<style>
.popup.tooltip {
  max-width: 280px;
  padding: 6px 10px;
  font-size: var(--text-sm);
  overflow-wrap: anywhere;
}
</style>
