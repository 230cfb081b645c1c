<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ai-center-plan">
    <comment>AI Center Planner plan</comment>
    <sub-class-of type="application/json"/>
    <icon name="ai-center-planner"/>
    <glob pattern="*.plan.json" weight="80"/>
  </mime-type>
</mime-info>
