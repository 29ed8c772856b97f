"""The yardstick: the app that most people would write, on `st.slider` and scikit-learn.

It is written with care. The file is parsed once, and so are the curve and its area.
"""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from sklearn import metrics

if file := st.file_uploader("Predictions"):
    if st.session_state.get("file") != file.file_id:
        table = pd.read_csv(file)
        fpr, tpr, _ = metrics.roc_curve(table["label"], table["score"])
        st.session_state.update(file=file.file_id, table=table, curve=(fpr, tpr))
    table, (fpr, tpr) = st.session_state["table"], st.session_state["curve"]
    threshold = st.slider("Threshold", 0.0, 1.0, 0.5)
    truth, flagged = table["label"], table["score"] >= threshold
    matrix = metrics.confusion_matrix(truth, flagged)
    f1, area = metrics.f1_score(truth, flagged), metrics.auc(fpr, tpr)
    st.text(f"At {threshold:.2f}: {matrix.tolist()}, F1 {f1:.3f}, AUC {area:.3f}")
    st.plotly_chart(go.Figure(go.Scatter(x=fpr, y=tpr)))
