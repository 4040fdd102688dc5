#include "core/report/report.h"
#include "core/runs/catalogue.h"
#include "core/runs/run_index.h"
#include "core/task/data_source.h"
#include "ui/app/message_bar.h"
#include "ui/app/state/export_state.h"
#include "ui/tasks/generic_pages.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/page.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/plots/plot.h"
#include "ui/widgets/text_table.h"

#include <QTabWidget>

namespace pupil::ui {
namespace {

/// The name goes to its model.
QWidget* tableOfRows(const char* name, const QString& title, const QStringList& headers,
                     const QList<QStringList>& rows) {
    auto* model = named(name, new TextTableModel(headers));
    model->setRows(rows.size(), [rows](int i) { return rows[i]; });
    Table* table = wideTable(model, title);
    model->setParent(table);
    return table;
}

QWidget* sectionView(const Evaluation::Section& section) {
    QVBoxLayout* layout = column({plainLabel(section.paragraphs.join("\n\n"))});
    if (!section.rows.isEmpty()) {
        layout->addWidget(tableOfRows("sectionRows", section.title, section.headers, section.rows), 100);
    }
    QList<QStringList> counts;
    for (const QList<int>& line : section.confusion) {
        counts << QStringList{section.classes.value(counts.size())};
        std::ranges::transform(line, std::back_inserter(counts.last()),
                               [](int count) { return toText(count); });
    }
    if (!counts.isEmpty()) {
        layout->addWidget(tableOfRows("sectionConfusion", tr("Confusion matrix"),
                                      QStringList{tr("True class")} + section.classes, counts),
                          100);
    }
    for (const Chart& chart : section.charts) {
        auto* plot = named("sectionPlot", new Plot(chart.xTitle, chart.yTitle));
        plot->setChart(chart);
        layout->addWidget(plot, 100);
    }
    layout->addStretch(1);
    return holder(layout);
}

/// `path` is empty for the data of the model's own run.
Evaluation evaluationOn(const QString& path, const ModelState::Entry& entry, Job& job) {
    job.report(tr("Evaluating"));
    if (path.isEmpty()) {
        const QString run = runBehind(entry.path, entry.fingerprint);
        return run.isEmpty() ? Evaluation()
                             : entry.model->validate(*entry.model->task().readData(run, job), {}, job);
    }
    QStringList warnings;
    DataSource source({.path = path}, DataSource::Use::Read, job,
                      {.warn = [&](const QStringList& more) { warnings << more; }});
    Evaluation evaluation = entry.model->evaluate(source, std::nullopt, job);
    evaluation.details.warnings << warnings;
    return evaluation;
}

class GenericEvaluatePage : public Page, public DropTarget {
public:
    GenericEvaluatePage(Messenger& messenger, ModelState& model, ExportState& exports)
        : m_messenger(messenger), m_model(model) {
        m_tabs->setDocumentMode(true);
        m_score->setAccessibleName(tr("Score"));
        QWidget* footer = holder(row({m_report, nullptr, linkTo(Step::Predict, tr("Next: predict"))}));
        setParts(
            new QWidget,
            row({m_tabs, sidePanel(tr("Score"), column({m_score, m_text, m_warnings, m_problem}), footer)}));
        setHasContent(true);

        askingButton(m_report, askWhereToSaveReport, [this, &exports](const QString& path) {
            if (exports.canExport(!m_shown.isEmpty())) {
                exports.writeReport(
                    path, [path, file = m_model.path(), shown = m_shown](Job& job, FileNames names) {
                        writeReport(path, runOf(file), shown, job, names);
                    });
            }
        });
        connect(&model.evaluator(), &JobRunner::failed, m_problem, &Notice::say);
        connect(&model, &ModelState::modelChanged, this, [this] {
            m_isCurrent = false;
            showEvaluation({});
            // Once the window has chosen the page for this model.
            QMetaObject::invokeMethod(this, &GenericEvaluatePage::refresh, Qt::QueuedConnection);
        });
    }

    bool takeFiles(const QStringList& paths) override {
        if (paths.size() == 1) {
            evaluate(paths.first());
        }
        return paths.size() == 1;
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    void refresh() {
        if (isVisible() && !m_isCurrent) {
            evaluate({});
        }
    }

    void evaluate(const QString& path) {
        if (const std::optional<ModelState::Entry>& entry = m_model.entry()) {
            m_isCurrent = true;
            showEvaluation({});
            m_model.evaluator().start([path, own = *entry](Job& job) { return evaluationOn(path, own, job); },
                                      [this](const Evaluation& evaluation) { showEvaluation(evaluation); });
        }
    }

    void showEvaluation(const Evaluation& evaluation) {
        m_shown = evaluation;
        m_score->setText(evaluation.isEmpty() ? "–" : scoreText(evaluation.headline));
        m_text->setText(evaluation.isEmpty()
                            ? tr("Drop labelled data here to evaluate the model on it.")
                            : fill(tr("%1 on %2. %3"), pupil::tr(evaluation.headline.measure.title),
                                   evaluation.scope.isEmpty() ? tr("the data") : evaluation.scope,
                                   evaluation.text));
        m_warnings->say((evaluation.details.warnings + textsOf(evaluation.diagnoses)).join(u'\n'));
        m_problem->say({});
        m_report->setEnabled(!evaluation.isEmpty());
        while (m_tabs->count() > 0) {
            delete m_tabs->widget(0);
        }
        addTabsOf(evaluation, *m_tabs);
        relayChartMessages(*m_tabs, m_messenger);
    }

    Messenger& m_messenger;
    ModelState& m_model;
    Evaluation m_shown;
    bool m_isCurrent = false; ///< The model in use has been asked.
    QLabel* m_score = named("evaluationScore", heading({}, 2.2));
    QLabel* m_text = named("evaluationText", hintLabel());
    Notice* m_warnings = named("evaluationWarnings", new Notice(Notice::Tone::Warning));
    Notice* m_problem = named("evaluationProblem", new Notice(Notice::Tone::Problem));
    QTabWidget* m_tabs = named("evaluationTabs", new QTabWidget);
    QPushButton* m_report = named("evaluationReport", new QPushButton(tr("Report…")));
};

} // namespace

void addTabsOf(const Evaluation& evaluation, QTabWidget& tabs) {
    const auto addTable = [&](const char* name, const QString& title, const QStringList& headers,
                              const auto& values, auto cellsOf) {
        QList<QStringList> rows;
        std::ranges::transform(values, std::back_inserter(rows), cellsOf);
        if (!rows.isEmpty()) {
            tabs.addTab(tableOfRows(name, title, headers, rows), title);
        }
    };
    addTable("worstItems", tr("Worst first"), {tr("Name"), tr("Truth"), tr("Answer"), tr("Loss")},
             evaluation.worstFirst, [](const Evaluation::Item& item) {
                 return QStringList{item.name, item.truth, item.answer, toText(item.loss)};
             });
    addTable("evaluationMetrics", tr("Metrics"), {tr("Metric"), tr("Value")}, evaluation.metrics,
             [](const Evaluation::Metric& metric) {
                 return QStringList{tr(metric.measure.title),
                                    scoreText({.score = metric.value, .measure = metric.measure})};
             });
    addTable("evaluationGroups", tr("Groups"), groupTableHeaders(tr("Group"), evaluation.headline.measure),
             evaluation.groups, groupTableRow);
    for (const Evaluation::Section& section : evaluation.sections) {
        tabs.addTab(sectionView(section), menuText(section.title));
    }
}

QWidget* genericEvaluatePage(Messenger& messenger, ModelState& model, ExportState& exports) {
    return new GenericEvaluatePage(messenger, model, exports);
}

} // namespace pupil::ui
