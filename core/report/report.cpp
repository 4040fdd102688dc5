#include "core/report/report.h"

#include "core/base/files.h"
#include "core/base/json_lists.h"
#include "core/imaging/decode.h"
#include "core/imaging/shrink.h"
#include "core/report/methods.h"
#include "core/report/redaction.h"
#include "core/report/render.h"
#include "core/report/svg.h"
#include "core/runs/catalogue.h"
#include "core/runs/planning.h"
#include "core/runs/run_log.h"
#include "core/task/predictor.h"

#include <QRegularExpression>

namespace pupil {
namespace {

/// What report.html is filled with.
struct Page {
    QString title;
    FileNames names;
    QString lead;
    QStringList warnings;
    QStringList classes; ///< These are not redacted.
    QJsonArray sections;

    void add(const Evaluation::Section& section, const QJsonArray& images = {}) {
        QJsonArray rows;
        std::ranges::transform(section.rows, std::back_inserter(rows), QJsonArray::fromStringList);
        QJsonArray charts;
        for (const Chart& chart : section.charts) {
            charts << layoutOf(chart);
        }
        sections << QJsonObject{{"title", section.title},
                                {"paragraphs", toJsonArray(section.paragraphs)},
                                {"charts", charts},
                                {"matrix", section.confusion.isEmpty()
                                               ? QJsonValue()
                                               : layoutOf(section.classes, section.confusion)},
                                {"headers", toJsonArray(section.headers)},
                                {"rows", rows},
                                {"images", images}};
    }

    [[nodiscard]] bool showsNames() const { return names == FileNames::Shown; }
    [[nodiscard]] QString redact(const QString& message) const { return redacted(message, names, classes); }

    void write(const QString& path) const {
        QJsonArray shown;
        for (const QString& warning : warnings) {
            shown << redact(warning);
        }
        writeFile(path, render("report.html", {{"title", title},
                                               {"lead", lead},
                                               {"warnings", shown},
                                               {"sections", sections},
                                               {"footer", fill(tr("Written by Pupil %1."), PUPIL_VERSION)}})
                            .toUtf8());
    }
};

QString sourceText(const QString& source, FileNames names) {
    return names == FileNames::Shown && !source.isEmpty() ? quotedList({lastPartOf(source)})
                                                          : tr("the dataset");
}

Evaluation::Section resultSection(const QString& title, const QString& noun,
                                  const QList<GroupResult>& results) {
    Evaluation::Section section{.title = title,
                                .headers = groupTableHeaders(noun, results.first().metrics.measure)};
    std::ranges::transform(results, std::back_inserter(section.rows), groupTableRow);
    return section;
}

void addGroups(Page& page, QList<GroupResult> groups) {
    for (int number = 0; GroupResult& group : groups) {
        group.name = page.showsNames() ? group.name : fill(tr("Group %1"), ++number);
    }
    if (!groups.isEmpty()) {
        Evaluation::Section section = resultSection(tr("Groups"), tr("Group"), groups);
        section.paragraphs << groupsText(groups);
        page.add(section);
    }
}

void addTopLosses(Page& page, const Evaluation& evaluation, Job& job) {
    Evaluation::Section section{.title = tr("Top losses")};
    QJsonArray images;
    for (const Evaluation::Item& item : evaluation.worstFirst.mid(0, 18)) {
        job.yield();
        const QString name = page.showsNames() ? withoutAbsolutePaths(item.name, page.names) : QString();
        if (item.image.isEmpty()) {
            section.headers = {tr("Label"), tr("Answer"), tr("Loss"), {}};
            section.rows << QStringList{item.truth, item.answer, toText(item.loss), name};
            continue;
        }
        const QByteArray jpeg = encodeImage(makeThumbnail(item.image, 220, evaluation.exposure), ".jpg");
        images << QJsonObject{
            {"jpeg", QString::fromLatin1(jpeg.toBase64())},
            {"name", name},
            {"caption", QJsonArray{fill(tr("Label: %1"), item.truth), fill(tr("Answer: %1"), item.answer),
                                   fill(tr("Loss %1"), item.loss)}}};
    }
    if (!evaluation.worstFirst.isEmpty()) {
        page.add(section, images);
    }
}

void addResults(Page& page, const Evaluation& evaluation, Job& job) {
    const bool hidesCells = evaluation.quotesData && !page.showsNames();
    const QString scope = evaluation.scope.isEmpty() ? tr("the validation data") : evaluation.scope;
    Evaluation::Section headline{
        .title = titledScoreText(evaluation.headline),
        .paragraphs = {fill(tr("On %1 of %2. %3"), scope, sourceText(evaluation.source, page.names),
                            hidesCells ? redacted(evaluation.text, page.names) : evaluation.text)}};
    for (const Evaluation::Metric& metric : evaluation.metrics) {
        const auto text = [&](double value) {
            return scoreText({.score = value, .measure = metric.measure});
        };
        headline.headers = {tr("Metric"), tr("Value"), tr("95% confidence interval")};
        headline.rows << QStringList{tr(metric.measure.title), text(metric.value),
                                     metric.interval ? fill(tr("%1 to %2"), text(metric.interval->first),
                                                            text(metric.interval->second))
                                                     : QString()};
    }
    page.add(headline);
    addGroups(page, evaluation.groups);
    if (!hidesCells) {
        for (const Evaluation::Section& section : evaluation.sections) {
            page.add(section);
        }
        addTopLosses(page, evaluation, job);
    }
}

/// A row begins with a setting's key and its value.
QStringList withoutFiles(QStringList row, FileNames names) {
    QString& value = row[1];
    if (row[0] == u"weights" && !value.isEmpty() && value != pretrainedWeights && value != noWeights) {
        value = names == FileNames::Shown ? lastPartOf(value) : tr("a file");
    }
    value = withoutAbsolutePaths(value, names);
    return row;
}

void addChoices(Page& page, const Plan& plan) {
    Evaluation::Section section{.title = tr("What Pupil chose"),
                                .headers = {tr("Setting"), tr("Value"), tr("Reason")}};
    for (const auto& [setting, value, reason] : plan.choices) {
        section.rows << withoutFiles({setting, value, page.redact(reason)}, page.names);
    }
    if (!section.rows.isEmpty()) {
        page.add(section);
    }
}

QString titleOfRun(const RunInfo& run, FileNames names) {
    // Pupil's own name for a run is the time, and then the name of the data's folder or table.
    static const QRegularExpression time(R"(^\d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d)");
    const QRegularExpressionMatch match = time.match(run.name);
    return match.hasMatch() && names == FileNames::Hidden ? match.captured()
                                                          : withoutAbsolutePaths(run.name, names);
}

void addTraining(Page& page, const RunInfo& run, const RunLog& log) {
    const LearningCharts charts = learningCharts({{titleOfRun(run, page.names), log}});
    Evaluation::Section training{.title = tr("Training"),
                                 .headers = epochTableHeaders(log.start.measure),
                                 .charts = {charts.loss, charts.score}};
    for (const EpochEvent& epoch : log.epochs) {
        training.rows << epochTableRow(epoch, log.start);
    }
    page.add(training);
    Evaluation::Section settings{.title = tr("Settings"), .headers = {tr("Setting"), tr("Value")}};
    for (const QStringList& row : compareSettings({run}, false)) {
        settings.rows << withoutFiles(row, page.names);
    }
    page.add(settings);
}

/// A run outlives its data. What needs that is then left out, with a warning.
void unlessDataIsGone(Page& page, const std::function<void()>& work) try {
    work();
} catch (const Error& error) {
    if (!error.isAboutInput()) {
        throw;
    }
    page.warnings << error.message() + u' ' + tr("This report lacks what depends on that.");
}

/// With no evaluation given, a finished run's model is evaluated on its validation data.
void writeOnRun(const QString& path, const RunInfo& run, std::optional<Evaluation> evaluation, Job& job,
                FileNames names) {
    const RunLog log = readLog(run.path);
    Page page{.title = titleOfRun(run, names),
              .names = names,
              .lead = fill(tr("Begun on %1. %2"), run.record.began.toLocalTime().toString("yyyy-MM-dd HH:mm"),
                           describe(run)),
              .warnings = warningsOf(run) + log.notices};
    std::optional<Plan> plan;
    unlessDataIsGone(page, [&] { plan = readPlan(run.path, job); });
    if (plan) {
        page.classes = plan->data->classNames();
        page.add({.title = tr("Methods"), .paragraphs = {methodsOf(*plan, names)}});
    }
    unlessDataIsGone(page, [&] {
        if (!evaluation && plan && run.state == RunState::Finished) {
            evaluation = openModel(run.modelPath())->validate(*plan->data, {}, job);
        }
        if (evaluation && !evaluation->isEmpty()) {
            addResults(page, *evaluation, job);
        }
    });
    addTraining(page, run, log);
    if (plan) {
        addChoices(page, *plan);
    }
    page.write(path);
}

} // namespace

void writeReport(const QString& path, const QString& runPath, const std::optional<Evaluation>& evaluation,
                 Job& job, FileNames names) {
    if (isRunFolder(runPath)) {
        writeOnRun(path, readRun(runPath), evaluation.value_or(Evaluation()), job, names);
        return;
    }
    Page page{.title = tr("Report on a model"), .names = names};
    if (evaluation && !evaluation->isEmpty()) {
        addResults(page, *evaluation, job);
    }
    page.write(path);
}

void writeReport(const QString& path, const CrossValidation& result, FileNames names) {
    Page page{.title = fill(tr("Cross-validation on %1"), sourceText(result.data->source(), names)),
              .names = names,
              .lead = result.text(),
              .warnings = result.warnings,
              .classes = result.data->classNames()};
    page.add({.title = tr("Methods"), .paragraphs = {methodsOf(result, names)}});
    page.add(resultSection(tr("Folds"), tr("Fold"), result.folds));
    addGroups(page, result.groups);
    addChoices(page, result.plan);
    page.write(path);
}

void writeRunReport(const QString& path, const QString& runPath, Job& job, FileNames names) {
    writeOnRun(path, readRun(runPath), {}, job, names);
}

} // namespace pupil
