<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.pitwall.Pitwall</id>
  <name>Pitwall</name>
  <summary>Compare, chart and run AI benchmarks</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Pitwall imports MLPerf logs, nccl-tests, fio and tables of figures. It charts time to train, scaling, and NVLink
      against PCIe, and exports the charts for publication.
    </p>
    <p>It runs training, inference, collective and storage benchmarks on this machine, over SSH, or through Slurm.</p>
  </description>
  <launchable type="desktop-id">pitwall.desktop</launchable>
  <provides>
    <binary>pitwall</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
