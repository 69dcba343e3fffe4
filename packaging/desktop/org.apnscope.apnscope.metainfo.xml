<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.apnscope.apnscope</id>
  <name>APN Scope</name>
  <summary>See how sure an image classifier is, and why</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      An Attribute Prototype Network has one prototype for each named attribute, such as "orange legs". An image's
      confidence is its best match to any of them, and the best-matching attributes, as heatmaps, are the explanation.
    </p>
    <ul>
      <li>Inspect one image</li>
      <li>Browse a dataset by confidence, and choose a threshold</li>
      <li>Export figures and tables for papers</li>
    </ul>
  </description>
  <launchable type="desktop-id">apnscope.desktop</launchable>
  <provides>
    <binary>apnscope</binary>
    <mediatype>application/x-apnscope-run</mediatype>
    <mediatype>application/x-apnscope-workspace</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
