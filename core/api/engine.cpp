#include "core/api/pupil/engine.h"

#include "core/api/project_runs.h"
#include "core/api/project_settings.h"
#include "core/device/doctor.h"
#include "core/jobs/child.h"
#include "core/output/overwrite.h"
#include "core/runs/planning.h"
#include "core/task/data_source.h"
#include "core/tasks/built_in.h"
#include "core/vision/classifier.h"

#include <QCoreApplication>
#include <QJsonDocument>

namespace pupil {
namespace {

using Path = std::filesystem::path;

QString textOf(const Path& path) {
    return QString::fromStdU16String(path.generic_u16string());
}

/// Qt's SQL and network classes need one. Engines share it, and the last takes it away.
std::shared_ptr<QCoreApplication> sharedApplication() {
    static std::weak_ptr<QCoreApplication> made;
    static int count = 0;
    static std::array<char*, 1> arguments{};
    std::shared_ptr<QCoreApplication> application = made.lock();
    if (QCoreApplication::instance() == nullptr) {
        made = application = std::make_shared<QCoreApplication>(count, arguments.data());
    }
    return application;
}

auto asJob(const Engine::Observer& observer, const auto& work) {
    Job job([&](const Progress& progress) {
        if (observer && !observer(progress.stage.toStdString(), progress.done, progress.total)) {
            job.cancel();
        }
    });
    try {
        return work(job);
    } catch (const Cancelled&) {
        throw std::runtime_error(tr("The work was cancelled.").toStdString());
    } catch (const std::exception&) {
        throw std::runtime_error(currentError().message().toStdString());
    }
}

Engine::Answer answerFrom(const Prediction& prediction, const QStringList& classes) {
    Engine::Answer answer{.picture = prediction.path.toStdU16String(), .value = prediction.value};
    std::ranges::transform(prediction.labels, std::back_inserter(answer.labels), &QString::toStdString);
    for (qsizetype i = 0; !prediction.value && i < classes.size(); ++i) {
        answer.probabilities[classes[i].toStdString()] = prediction.probabilities[i];
    }
    return answer;
}

} // namespace

struct Engine::State {
    Observer observer;
    std::shared_ptr<QCoreApplication> application = sharedApplication();
};

Engine::Engine(Observer observer, const Path& programs) : m_state(std::make_shared<State>()) {
    m_state->observer = std::move(observer);
    setProgramFolder(textOf(programs));
    registerBuiltInTasks();
}

Engine::Trained Engine::train(const Path& data, const Path& run, const std::string& settings) const {
    return asJob(m_state->observer, [&](Job& job) -> Trained {
        const QJsonDocument json = QJsonDocument::fromJson(QByteArray::fromStdString(settings));
        if (!json.isObject()) {
            throw Error(tr("The settings are not a JSON object."),
                        tr("Compare them with a run's config.json."));
        }
        const SettingsRequest request{.json = json.object()};
        DataSource source({.path = textOf(data)}, DataSource::Use::Read, job);
        const Settings given = settingsFor(source, request);
        if (readsTable(source, given.task)) {
            throw Error(tr("The library trains on images."), tr("Use pupil-cli for tables and ratings."),
                        Error::Kind::Unsupported);
        }
        requireNoInputInRun(textOf(run), {textOf(data), given.training.weights});
        if (request.json.contains("seed")) { // as --seed does, it decides a project's split too
            source.options().seed = given.training.seed;
        }
        const TrainingInput input = trainingInput(source, request);
        const TrainingResult result = trainAndRecord(source, makePlan(input.data, input.settings, job),
                                                     textOf(run), [](const Event&) {});
        const Metrics& metrics = result.outcome.metrics;
        return {.model = result.modelPath.toStdU16String(),
                .measure = QString(metrics.measure.key).toStdString(),
                .score = metrics.score};
    });
}

std::vector<Engine::Answer> Engine::predict(const Path& model, const std::vector<Path>& paths) const {
    return asJob(m_state->observer, [&](Job& job) {
        const Classifier classifier = Classifier::open(textOf(model), deviceForInference("auto", job));
        QStringList files;
        std::ranges::transform(paths, std::back_inserter(files), textOf);
        const Predictions predictions = classifier.predict(files, job);
        std::vector<Answer> answers;
        for (const Prediction& prediction : predictions.answers) {
            answers.push_back(answerFrom(prediction, classifier.card().classes));
        }
        for (const Unreadable& file : predictions.unreadable) {
            answers.push_back({.picture = file.path.toStdU16String(), .problem = file.reason.toStdString()});
        }
        return answers;
    });
}

} // namespace pupil
