<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-apnscope-run">
    <comment>APN Scope run</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="apnscope"/>
    <glob pattern="*.apnrun"/>
  </mime-type>
  <mime-type type="application/x-apnscope-workspace">
    <comment>APN Scope workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="apnscope"/>
    <glob pattern="*.apnspace"/>
  </mime-type>
</mime-info>
