"""Results, to Plotly figures."""
