#include "core/runs/catalogue.h"

#include "core/base/files.h"
#include "core/runs/run_folder.h"
#include "core/task/registry.h"
#include "core/task/run_files.h"

#include <QDir>

namespace pupil {
namespace {

constexpr int nameLimit = 200;

void requireRun(const QString& path) {
    if (!isRunFolder(path)) {
        throw Error(tr("There is no run in this folder."),
                    tr("Name the folder that the run was trained into. If it was ended before it had begun, "
                       "start it again."),
                    Error::Kind::Missing)
            .about(path);
    }
}

QMap<QString, QString> flattened(const QJsonObject& settings, const QString& prefix = {}) {
    QMap<QString, QString> texts;
    for (auto entry = settings.begin(); entry != settings.end(); ++entry) {
        if (entry->isObject()) {
            texts.insert(flattened(entry->toObject(), entry.key() + u'.'));
        } else {
            const QString unset = entry.key() == u"tile" ? tr("none") : tr("auto");
            texts[prefix + entry.key()] = entry->isNull() ? unset : entry->toVariant().toString();
        }
    }
    return texts;
}

/// Empty if the run does not say.
QString sourceOfRun(const RunInfo& run) try {
    return taskNamed(run.task).sourceOfRun(run.path);
} catch (const Error&) {
    return {};
}

} // namespace

QString RunInfo::modelPath() const {
    return path + run_files::model;
}

QString describe(const RunInfo& run) {
    const RunRecord& record = run.record;
    QStringList sentences{titleOf(runStateChoices, run.state) + u'.'};
    if (const auto& outcome = record.outcome) {
        sentences = {fill(outcome->stoppedEarly ? tr("Stopped after %1.") : tr("Finished in %1."),
                          durationText(outcome->seconds)),
                     fill(tr("%1 has %2."), outcome->modelText(), namedScoreText(outcome->metrics))};
    }
    if (!record.fingerprint.isEmpty()) {
        sentences << fill(tr("%1 %3 for training and %2 for validation."), record.images.count(Split::Train),
                          record.images.count(Split::Valid), taskNamed(run.task).noun());
    }
    return sentences.join(u' ');
}

QStringList warningsOf(const RunInfo& run) {
    if (const auto& outcome = run.record.outcome) {
        return textsOf(outcome->diagnoses);
    }
    return run.state == RunState::Failed ? QStringList{run.record.failure} : QStringList();
}

QString runOf(const QString& modelPath) {
    const QString folder = QFileInfo(modelPath).absolutePath();
    return isRunFolder(folder) && QFileInfo(modelPath).fileName() == run_files::model.sliced(1) ? folder
                                                                                                : QString();
}

bool hasRunFiles(const QString& path) {
    const auto startHas = [&](QLatin1StringView name, const char* key) {
        QFile file(path + name);
        return QFileInfo(file).isFile() && file.open(QIODevice::ReadOnly) && file.read(1 << 16).contains(key);
    };
    return (startHas(run_files::record, "\"fingerprint\"") && startHas(run_files::record, "\"began\"")) ||
           startHas(run_files::events, "\"steps_per_epoch\"") ||
           startHas(run_files::images, "\"label_rule\"") || startHas(run_files::table, "\"choices\"");
}

bool isRunFolder(const QString& path) {
    return !path.isEmpty() && QFile::exists(path + run_files::config) && hasRunFiles(path);
}

Settings readRunSettings(const QString& path) {
    return readSettings(path + run_files::config, {.training = {.tuningShare = 0}});
}

RunInfo readRun(const QString& path) {
    requireRun(path);
    RunInfo run{.path = QDir::cleanPath(QDir(path).absolutePath())};
    run.name = QDir(run.path).dirName();
    const bool inUse = RunLock::isHeld(path);
    try {
        if (QFile::exists(path + run_files::name)) {
            run.name = QString::fromUtf8(readFile(path + run_files::name, 1 << 20)).trimmed().left(nameLimit);
        }
        // Through the settings, so that a setting that the file lacks shows with its default.
        const Settings settings = readRunSettings(path);
        run.task = settings.task;
        run.settings = heededJson(settings);
        run.record = readRecord(path);
        run.canResume =
            !inUse && !run.record.outcome && QFile::exists(path + settings.definition().snapshotFile());
    } catch (const Error& error) {
        run.record.failure = error.message();
    }
    if (run.record.outcome) {
        run.state = RunState::Finished;
    } else if (inUse || run.record.failure.isEmpty()) {
        run.state = inUse ? RunState::Running : RunState::Interrupted;
    }
    return run;
}

QList<RunInfo> findRuns(const QStringList& places, Job& job) {
    QStringList paths;
    for (const QString& place : places) {
        const QFileInfo info(place);
        paths << (info.isDir() ? info.canonicalFilePath() : QFileInfo(info.path()).canonicalFilePath());
        for (const QFileInfo& inside :
             info.isDir() ? QDir(place).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot) : QFileInfoList()) {
            paths << inside.canonicalFilePath();
        }
    }
    paths.removeDuplicates();
    QList<RunInfo> runs;
    for (const QString& path : std::as_const(paths)) {
        job.yield();
        if (isRunFolder(path)) {
            runs << readRun(path);
        }
    }
    std::ranges::stable_sort(runs, std::greater(), [](const RunInfo& run) { return run.record.began; });
    return runs;
}

QStringList spareRunsOn(const QString& source, Job& job) {
    QStringList paths;
    const QString wanted = QFileInfo(source).canonicalFilePath();
    for (const RunInfo& run : findRuns({spareRunsFolder()}, job)) {
        job.yield();
        if (!wanted.isEmpty() && QFileInfo(sourceOfRun(run)).canonicalFilePath() == wanted) {
            paths << run.path;
        }
    }
    return paths;
}

void renameRun(const QString& path, const QString& name) {
    requireRun(path);
    if (name.simplified().isEmpty() || name.size() > nameLimit) {
        throw Error(tr("A run cannot have this name."),
                    fill(tr("Give it from 1 to %1 characters."), nameLimit));
    }
    writeFile(path + run_files::name, name.simplified().toUtf8());
}

void deleteRun(const QString& path) {
    requireRun(path);
    std::optional<RunLock> lock(path);
    for (const QLatin1StringView name : run_files::all) {
        if (QFile file(path + name); file.exists() && !file.remove()) {
            throw Error(fill(tr("The file cannot be deleted (%1)."), file.errorString()),
                        tr("Close any program that has it open."), Error::Kind::Disk)
                .about(file.fileName());
        }
    }
    lock.reset();
    QDir().rmdir(path);
}

QList<QStringList> compareSettings(const QList<RunInfo>& runs, bool onlyDiffering) {
    QMap<QString, QStringList> values;
    for (qsizetype i = 0; i < runs.size(); ++i) {
        QJsonObject settings = runs[i].settings;
        settings["data"] = runs[i].record.fingerprint.isEmpty() ? tr("unknown") : runs[i].record.fingerprint;
        for (const auto texts = flattened(settings); const auto& [key, text] : texts.asKeyValueRange()) {
            values[key].resize(runs.size());
            values[key][i] = text;
        }
    }
    QList<QStringList> rows;
    for (const auto& [key, texts] : values.asKeyValueRange()) {
        if (!onlyDiffering || texts.count(texts.first()) < texts.size()) {
            rows << QStringList{key} + texts;
        }
    }
    std::ranges::stable_partition(rows, [](const QStringList& row) { return !row.first().contains(u'.'); });
    return rows;
}

} // namespace pupil
