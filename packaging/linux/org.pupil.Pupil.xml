<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-pupil-project">
    <comment>Pupil project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="org.pupil.Pupil"/>
    <glob pattern="*.pupil"/>
  </mime-type>
</mime-info>
