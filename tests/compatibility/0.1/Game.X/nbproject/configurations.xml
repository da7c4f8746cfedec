<?xml version="1.0" encoding="UTF-8"?>
<configurationDescriptor version="65">
  <logicalFolder name="root" projectFiles="true">
    <logicalFolder name="SourceFiles" projectFiles="true">
      <itemPath>../src/main.c</itemPath>
      <itemPath>../src/displays.c</itemPath>
    </logicalFolder>
  </logicalFolder>
  <confs>
    <conf name="default" type="2">
      <toolsSet><targetDevice>dsPIC33FJ256GP710</targetDevice></toolsSet>
    </conf>
    <conf name="hard" type="2">
      <toolsSet><targetDevice>dsPIC33FJ256GP710</targetDevice></toolsSet>
      <C30>
        <property key="extra-include-directories" value="../include"/>
        <property key="preprocessor-macros" value="FCY=4000000UL;LIVES=1"/>
      </C30>
    </conf>
  </confs>
</configurationDescriptor>
