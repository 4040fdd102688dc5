#include "core/export/report.h"

#include "core/base/files.h"
#include "core/export/methods.h"
#include "core/export/svg.h"
#include "core/imaging/shrink.h"
#include "core/records/catalogue.h"
#include "core/records/run_files.h"
#include "core/records/snapshot.h"
#include "core/tasks/images/classifier.h"

#include <QFile>
#include <QRegularExpression>

namespace pupil {
namespace {

constexpr const char* styleSheet =
    "body{font:15px/1.45 sans-serif;max-width:980px;margin:2em auto;padding:0 "
    "1em;color:#222;background:#fff;overflow-wrap:anywhere}"
    "h2{margin-top:1.6em}table{border-collapse:collapse}td,th{padding:2px 14px 2px "
    "0;text-align:left;border-bottom:1px solid #eee}"
    "figure{display:inline-block;vertical-align:top;margin:6px 10px 6px 0}figcaption,svg{font-size:12px}"
    ".picture{width:148px}.picture img{width:148px;height:148px;object-fit:contain;background:#f4f4f4}"
    ".warning{background:#fdf1d6;padding:8px 12px}";

Markup section(const QString& title, const Markup& content) {
    return Markup("h2", title) + content;
}

Markup table(const QStringList& headers, const QList<QStringList>& rows) {
    const auto line = [](const char* tag, const QStringList& cells) {
        Markup row;
        for (const QString& cell : cells) {
            row += Markup(tag, cell);
        }
        return Markup("tr", row);
    };
    Markup body = line("th", headers);
    for (const QStringList& row : rows) {
        body += line("td", row);
    }
    return {"table", body};
}

Markup paragraphs(const QStringList& texts, const Markup::Attributes& attributes = {}) {
    Markup all;
    for (const QString& text : texts) {
        all += Markup("p", text, attributes);
    }
    return all;
}

Markup warningBoxes(QStringList texts, FileNames names, const QStringList& classes) {
    for (QString& text : texts) {
        text = redacted(text, names, classes);
    }
    return paragraphs(texts, {{"class", "warning"}});
}

Markup resultTable(const QString& noun, const QList<GroupResult>& results) {
    QList<QStringList> rows;
    std::ranges::transform(results, std::back_inserter(rows), groupTableRow);
    return table(groupTableHeaders(noun, results.first().metrics.measure), rows);
}

Markup groupsOf(QList<GroupResult> groups, FileNames names) {
    for (int number = 0; GroupResult& group : groups) {
        group.name = names == FileNames::Shown ? group.name : fill(tr("Group %1"), ++number);
    }
    return groups.isEmpty()
               ? Markup()
               : section(tr("Groups"), Markup("p", groupsText(groups)) + resultTable(tr("Group"), groups));
}

QString folderText(const Dataset& dataset, FileNames names) {
    return names == FileNames::Shown ? fill(tr("the folder \"%1\""), lastPartOf(dataset.root))
                                     : tr("the dataset");
}

QString titleOfRun(const RunInfo& run, FileNames names) {
    // Pupil's own name for a run is the time, and then the name of the data's folder or table.
    static const QRegularExpression time(R"(^\d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d)");
    const QRegularExpressionMatch match = time.match(run.name);
    return match.hasMatch() && names == FileNames::Hidden ? match.captured()
                                                          : withoutAbsolutePaths(run.name, names);
}

void writePage(const QString& path, const QString& title, const Markup& content) {
    const Markup head =
        Markup("meta", {}, {{"charset", "utf-8"}}) +
        Markup("meta", {},
               {{"http-equiv", "Content-Security-Policy"},
                {"content", "default-src 'none'; img-src data:; style-src 'unsafe-inline'"}}) +
        Markup("title", title) + Markup("style", QString(styleSheet));
    const Markup body =
        Markup("h1", title) + content + Markup("p", fill(tr("Written by Pupil %1."), PUPIL_VERSION));
    writeFile(
        path,
        "<!DOCTYPE html>\n" +
            Markup("html", Markup("head", head) + Markup("body", body), {{"lang", "en"}}).source().toUtf8());
}

Markup storyOf(const RunInfo& run, FileNames names) {
    const std::optional<Dataset> dataset =
        judgesPictures(run.task) && QFile::exists(run.path + run_files::pictures)
            ? std::optional(readSnapshot(run.path))
            : std::nullopt;
    const Markup story =
        Markup("p", fill(tr("Begun on %1. %2"), run.record.began.toLocalTime().toString("yyyy-MM-dd HH:mm"),
                         describe(run))) +
        warningBoxes(warningsOf(run) + readLog(run.path).notices, names,
                     dataset ? dataset->classNames() : QStringList());
    if (!dataset) {
        return story;
    }
    return story + section(tr("Methods"), Markup("p", methodsOfRun(*dataset, run.path, names)));
}

QList<QStringList> settingsOf(RunInfo run, FileNames names) {
    if (const QString weights = run.settings.value("weights").toString();
        !weights.isEmpty() && weights != pretrainedWeights && weights != noWeights) {
        run.settings["weights"] = names == FileNames::Shown ? lastPartOf(weights) : tr("a file");
    }
    return compareSettings({run}, false);
}

Markup learningOf(const RunInfo& run, FileNames names) {
    const RunLog log = readLog(run.path);
    const LearningCharts charts = learningCharts({{titleOfRun(run, names), log}});
    QList<QStringList> epochs;
    for (const EpochEvent& epoch : log.epochs) {
        epochs << epochTableRow(epoch, log.start);
    }
    return section(tr("Training"), figureOf(charts.loss) + figureOf(charts.score) +
                                       table(epochTableHeaders(log.start.measure), epochs)) +
           section(tr("Settings"), table({tr("Setting"), tr("Value")}, settingsOf(run, names)));
}

Markup topLosses(const Review& review, FileNames names, Job& job) {
    const Assessment& assessment = review.assessment;
    Markup figures;
    for (const int picture : review.byLoss.mid(0, 18)) {
        job.yield();
        const Item& item = review.item(picture);
        const QByteArray jpeg = encodePicture(
            makeThumbnail(review.dataset.fileOf(item), 220, review.card.framing.exposure), ".jpg");
        const QString name = names == FileNames::Shown ? item.name() : QString();
        Markup caption;
        for (const QString& text :
             {fill(tr("Label: %1"), review.dataset.namesOf(item.labels).join(", ")),
              fill(tr("Answer: %1"), assessment.answerText(picture)),
              assessment.hasNumbers() ? QString() : fill(tr("Loss %1"), assessment.evaluation.loss(picture)),
              name}) {
            caption += Markup("div", text);
        }
        figures +=
            Markup("figure",
                   Markup("img", {}, {{"src", "data:image/jpeg;base64," + jpeg.toBase64()}, {"alt", name}}) +
                       Markup("figcaption", caption),
                   {{"class", "picture"}});
    }
    return section(tr("Top losses"), figures);
}

Markup resultsOf(const Review& review, FileNames names, Job& job) {
    const Evaluation& evaluation = review.evaluation();
    const Scores& scores = review.scores;
    const QString pictures = review.split ? fill(tr("the %1 pictures"), titleOf(splitChoices, *review.split))
                                          : tr("the labelled images that the model has not learnt from");
    const Assessment& assessment = review.assessment;
    Markup results =
        section(titledScoreText(scores.headline),
                Markup("p", fill(tr("On %1 of %2. %3"), pictures, folderText(review.dataset, names),
                                 summaryOf(assessment, scores, examplesNoun(TaskKind::Images)))));
    results += groupsOf(review.groups, names);
    if (assessment.hasNumbers()) {
        return results + topLosses(review, names, job);
    }
    if (const Policy& policy = review.card.policy; policy.isSet()) {
        results += section(tr("Decision"), paragraphs(QStringList{policyText(policy, evaluation.classes())} +
                                                      tradeSentences(tradeOf(policy, evaluation), policy)));
    }
    QList<QStringList> classes;
    for (int row = 0; row <= evaluation.classCount(); ++row) {
        classes << classTableRow(evaluation, scores, row);
    }
    results += section(tr("Classes"), table(classTableHeaders(), classes));
    if (!evaluation.isMultiLabel()) {
        QList<QStringList> mistakes;
        for (const Evaluation::Mistake& mistake : evaluation.mistakes().mid(0, 15)) {
            mistakes << QStringList{evaluation.classes()[mistake.actual],
                                    evaluation.classes()[mistake.predicted], toText(mistake.count)};
        }
        results +=
            section(tr("Confusion matrix"), matrixOf(evaluation)) +
            section(tr("Most confused"), table({tr("True class"), tr("Taken for"), tr("Times")}, mistakes));
    }
    QList<int> weakest(evaluation.classCount());
    std::ranges::iota(weakest, 0);
    std::ranges::stable_sort(weakest, {},
                             [&](int label) { return scores.classes[label].averagePrecision.value_or(2); });
    const RankingCharts curves = rankingCharts(evaluation, weakest.mid(0, 5));
    return results +
           section(tr("ROC and precision-recall curves"),
                   Markup("p", tr("For all classes, and for up to five with the lowest average precision.")) +
                       figureOf(curves.roc) + figureOf(curves.precisionRecall)) +
           section(tr("Calibration"),
                   Markup("p", calibrationText(scores)) + figureOf(calibrationChart(scores))) +
           topLosses(review, names, job);
}

} // namespace

void writeReport(const QString& path, const QString& runPath, const std::optional<Review>& review, Job& job,
                 FileNames names) {
    const std::optional<RunInfo> run = isRunFolder(runPath) ? std::optional(readRun(runPath)) : std::nullopt;
    writePage(path, run ? titleOfRun(*run, names) : tr("Report on a model"),
              (run ? storyOf(*run, names) : Markup()) + (review ? resultsOf(*review, names, job) : Markup()) +
                  (run ? learningOf(*run, names) : Markup()));
}

void writeReport(const QString& path, const CrossValidation& result, FileNames names) {
    writePage(path, fill(tr("Cross-validation on %1"), folderText(result.dataset, names)),
              Markup("p", result.text()) + warningBoxes(result.warnings, names, result.dataset.classNames()) +
                  section(tr("Methods"), Markup("p", methodsOf(result, names))) +
                  section(tr("Folds"), resultTable(tr("Fold"), result.folds)) +
                  groupsOf(result.groups, names));
}

void writeRunReport(const QString& path, const QString& runPath, Job& job, FileNames names) {
    std::optional<Review> review;
    if (const RunInfo run = readRun(runPath); run.state == RunState::Finished && judgesPictures(run.task) &&
                                              QFile::exists(runPath + run_files::pictures)) {
        const Classifier classifier = Classifier::open(run.modelPath());
        const Dataset dataset = readSnapshot(runPath);
        review = reviewOf(classifier.study(dataset, Split::Valid, job), dataset, classifier.card(),
                          Split::Valid, job);
    }
    writeReport(path, runPath, review, job, names);
}

} // namespace pupil
