// How a model does, as plain values. Runs, cross-validation, reports and the command line print them without
// knowing the task.
#pragma once

#include "core/base/summary.h"
#include "core/imaging/exposure.h"
#include "core/metrics/chart.h"
#include "core/metrics/groups.h"
#include "core/task/diagnosis.h"

namespace pupil {

struct Evaluation {
    struct Metric {
        Measure measure;
        double value = 0;
        std::optional<std::pair<double, double>> interval; ///< Of 95% confidence.
    };

    struct Item {
        QString name;
        QString image; ///< Its file, if it has one to show.
        QString truth;
        QString answer;
        double loss = 0;
        QJsonObject json; ///< Its entry in "top_losses".
    };

    struct Section {
        QString title;
        QStringList paragraphs;
        QStringList headers; ///< Of its table, if it has one.
        QList<QStringList> rows;
        QList<Chart> charts;
        QStringList classes; ///< Of its confusion matrix, if it has one.
        QList<QList<int>> confusion;
    };

    static constexpr int mostItems = 20;

    Metrics headline;                                  ///< With a count of 0, nothing was measured.
    std::optional<std::pair<double, double>> interval; ///< The headline's, of 95% confidence.
    QString text;              ///< What the headline means, with its interval and its baseline.
    QString scope;             ///< What was measured, as in "the validation images".
    QString source;            ///< Their folder or file.
    QList<Metric> metrics;     ///< For a table. The headline need not be among them.
    QList<Item> worstFirst;    ///< Up to mostItems.
    Exposure exposure;         ///< That their images are shown with.
    QList<GroupResult> groups; ///< The worst first.
    QList<Section> sections;
    /// Its sections and items, and what its text has in quotes, come from the data's cells. A report leaves
    /// them out unless it shows names.
    bool quotesData = false;
    QList<Diagnosis> diagnoses;
    Summary details; ///< The task's own fields, lines and warnings for the command line.
    QByteArray
        outputs; ///< What the model computed, in the task's own form, so that it need not be done again.

    [[nodiscard]] bool isEmpty() const { return headline.count == 0; }
};

/// "headline" and "metrics", with the details merged over them. Not the items or the groups.
[[nodiscard]] Summary summaryOf(const Evaluation& evaluation);
[[nodiscard]] Summary summaryOf(const QList<Evaluation::Item>& items); ///< Its JSON has "top_losses".
[[nodiscard]] Summary summaryOf(const QList<GroupResult>& groups);     ///< Its JSON has them under "groups".

} // namespace pupil
