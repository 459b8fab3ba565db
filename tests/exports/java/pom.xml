<?xml version="1.0" encoding="UTF-8"?>
<!-- The tools that the tests read exports with: ROBOT, and the OWLAPI that it brings along. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>ontogrow</groupId>
  <artifactId>export-tools</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.obolibrary.robot</groupId>
      <artifactId>robot-command</artifactId>
      <version>1.9.8</version>
    </dependency>
  </dependencies>
</project>
