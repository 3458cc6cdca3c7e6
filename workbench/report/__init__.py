"""HTML, PDF and Excel from recorded results. Qt and the file libraries load only when a file is written."""

from workbench.report.files import check_report_path, run_html, write_report, write_table

__all__ = ["check_report_path", "run_html", "write_report", "write_table"]
