<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.pupil.Pupil</id>
  <name>Pupil</name>
  <summary>Train models on images and tabular data</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Drop in a folder of images, label them by rule or by dragging, train a model with live plots, see what it
      gets wrong, fix that and export it. Pupil needs no Python, and your images stay on your machine.
    </p>
  </description>
  <launchable type="desktop-id">org.pupil.Pupil.desktop</launchable>
  <provides>
    <binary>pupil</binary>
    <binary>pupil-cli</binary>
    <mediatype>application/x-pupil-project</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
