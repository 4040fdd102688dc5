#include "library/pupil/engine.h"

#include "core/dataset/layouts/layout.h"
#include "core/dataset/stack_scan.h"
#include "core/device/doctor.h"
#include "core/export/overwrite.h"
#include "core/jobs/child.h"
#include "core/project/project.h"
#include "core/runs/train.h"
#include "core/training/overruling.h"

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
}

Engine::Trained Engine::train(const Path& data, const Path& run, const std::string& settings) const {
    return asJob(m_state->observer, [&](Job& job) -> Trained {
        const QJsonDocument json = QJsonDocument::fromJson(QByteArray::fromStdString(settings));
        if (!json.isObject()) {
            throw Error(tr("The settings are not a JSON object."),
                        tr("Compare them with a run's config.json."));
        }
        Project project(textOf(data), Project::Access::Look, job);
        DatasetRules rules = project.data().rules;
        const auto configFor = [&, seed = rules.seed](TaskKind proposed) {
            return overruled(withJson(withTask({.seed = seed}, proposed), project.data().settings),
                             json.object());
        };
        TrainingConfig config = configFor(TaskKind::Images);
        if (readsRows(config.task)) {
            throw Error(tr("The library trains on pictures."), tr("Use pupil-cli for tables and ratings."));
        }
        requireNoInputInRun(textOf(run), {textOf(data), config.weights});
        if (project.file().isEmpty() || json.object().contains("seed")) {
            rules.seed = config.seed;
        }
        project.setRules(rules, job);
        const Scan& known = project.data().scan;
        project.adopt(withParts(scanFolder(known.root, job, {}, known), rules.exposure.stack, job, known),
                      job);
        config = configFor(layoutOf(project.dataset()).trainedTask().value_or(TaskKind::Images));
        const TrainingResult result = trainModel(subjectOf(project.dataset(), config.task), config,
                                                 textOf(run), job, [](const Event&) {});
        if (result.saveError) {
            throw Error(*result.saveError);
        }
        const Metrics& metrics = result.outcome.metrics;
        return {.model = result.modelPath.toStdU16String(),
                .measure = keyOf(measureChoices, metrics.measure).toStdString(),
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
