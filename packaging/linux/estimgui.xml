<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-estimgui">
    <comment>estimgui session or lesson</comment>
    <icon name="estimgui"/>
    <glob pattern="*.estim"/>
  </mime-type>
</mime-info>
