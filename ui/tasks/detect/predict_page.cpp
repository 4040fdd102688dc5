#include "core/tasks/detect/object_files.h"
#include "core/vision/unreadable.h"
#include "ui/app/state/export_state.h"
#include "ui/canvas/box_view.h"
#include "ui/canvas/canvas_bar.h"
#include "ui/tasks/detect/pages.h"
#include "ui/tasks/detect/threshold_slider.h"
#include "ui/tasks/registry.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/model_panel.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/page.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/text_table.h"

#include <QMenu>

namespace pupil::ui {
namespace {

class ObjectPredictPage : public Page, public DropTarget {
public:
    explicit ObjectPredictPage(const PageStates& states)
        : m_model(states.model), m_exports(states.exports),
          m_threshold(new ThresholdSlider("predictThreshold", states.model)) {
        m_rows->setParent(this);
        m_table->setFixedWidth(250);
        m_counts->setWordWrap(true);
        QPushButton* images =
            actionButton(named("chooseForObjects", primaryButton(tr("Choose images…"))),
                         [this] { takeFiles(QFileDialog::getOpenFileNames(this, tr("Choose images"))); });
        QPushButton* folder = askingButton(
            new QPushButton(tr("A folder…")), [](QWidget* parent) { return askForImageFolder({}, parent); },
            [this](const QString& path) { takeFiles({path}); });
        QPushButton* onnx = askingButton(
            named("exportDetector", new QPushButton(tr("Export as ONNX…"))),
            [](QWidget* parent) {
                return askWhereToWrite(tr("Export the model"), "detector.onnx", tr("ONNX (*.onnx)"), parent);
            },
            [this](const QString& path) { exportOnnx(path); });
        QWidget* panel = modelPanel(
            m_model,
            [&model = m_model] {
                return model.as<Detector>() != nullptr
                           ? taskUiFor(*model.current()).describe(*model.current())
                           : QString();
            },
            onnx);
        QWidget* canvas =
            holder(stretching(3, column({m_problem, m_counts, m_note, m_view, canvasBar(*m_view)})));
        setParts(new QWidget,
                 stretching(1, row({m_table, canvas,
                                    sidePanel(tr("Objects and model"),
                                              column({m_total, m_threshold, makeSaveButton()}),
                                              holder(column({panel, holder(row({folder, images}))})))})));
        setHasContent(true);

        connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                &ObjectPredictPage::showCurrent);
        connect(m_threshold, &ThresholdSlider::moved, this, &ObjectPredictPage::showAll);
        connect(&m_model, &ModelState::fileFailed, m_problem, &Notice::say);
        connect(&m_model.predictor(), &JobRunner::failed, m_problem, &Notice::say);
        connect(&m_model, &ModelState::modelChanged, this, [this] {
            const auto* detector = m_model.as<Detector>();
            if (m_asked && (detector == nullptr || !detector->hasWeightsOf(*m_asked))) {
                m_asked.reset();
                m_found = {};
                showAll();
            }
        });
        showAll();
    }

    bool takeFiles(const QStringList& paths) override {
        if (const auto* detector = m_model.as<Detector>(); detector != nullptr && !paths.isEmpty()) {
            m_problem->say({});
            m_model.predictor().start(
                [own = *detector, paths](Job& job) {
                    return own.detect(paths, ThresholdSlider::lowest, job);
                },
                [this, own = *detector, paths](const Detections& found) {
                    m_model.setInputs(m_paths = paths);
                    m_asked = own;
                    m_found = found;
                    m_problem->say(linesOf(found.unreadable).mid(0, 3).join(u'\n'));
                    showAll();
                    m_table->selectRow(0);
                });
        }
        return true;
    }

private:
    [[nodiscard]] QWidget* makeSaveButton() {
        auto* menu = new QMenu(m_save);
        const auto add = [&](const QString& text, QString PredictRequest::* field, const PathQuestion& ask) {
            menu->addAction(text, this, [this, field, ask] {
                if (const QString path = ask(window()); !path.isEmpty()) {
                    PredictRequest request{.paths = m_paths};
                    request.*field = path;
                    save(request, path);
                }
            });
        };
        const auto fileNamed = [](const QString& name) {
            return [name](QWidget* parent) {
                return askWhereToWrite(tr("Save the objects"), name, "*." + QFileInfo(name).suffix(), parent);
            };
        };
        add(tr("A table of the counts…"), &PredictRequest::counts, fileNamed("counts.csv"));
        add(tr("A table with a row for each object…"), &PredictRequest::csv, fileNamed("objects.csv"));
        add(tr("The images with their boxes…"), &PredictRequest::annotated, askForFolderToCopyTo);
        add(tr("COCO JSON…"), &PredictRequest::coco, fileNamed("objects.json"));
        m_save->setMenu(menu);
        return m_save;
    }

    [[nodiscard]] std::optional<Detector> atThreshold() const {
        return m_asked.transform(
            [this](const Detector& own) { return own.withThreshold(m_threshold->threshold()); });
    }

    void save(const PredictRequest& request, const QString& path) {
        if (const std::optional<Detector> own = atThreshold(); m_exports.canExport(own.has_value()) && own) {
            m_exports.write(path, tr("Saved %1. Objects: %2."),
                            [model = *own, found = m_found, request](Job& job) {
                                return writeObjectFiles(model, found, request, job);
                            });
        }
    }

    void exportOnnx(const QString& path) {
        if (const auto* detector = m_model.as<Detector>(); m_exports.canExport(detector != nullptr)) {
            m_exports.write(
                path, tr("Saved %1, which gives the objects of %2 classes. The manual says how to run it."),
                [own = detector->withThreshold(m_threshold->threshold()), path](Job& job) {
                    std::ignore = own.exportTo({.path = path}, job);
                    return own.card().classes.size();
                });
        }
    }

    void showAll() {
        const double threshold = m_threshold->threshold();
        const auto countIn = [threshold](const Prediction& answer) -> qsizetype {
            if (!answer.objects) {
                return 0;
            }
            return std::ranges::partition_point(
                       *answer.objects, [&](const pupil::Box& box) { return box.score >= threshold; }) -
                   answer.objects->begin();
        };
        qsizetype total = 0;
        for (const Prediction& answer : std::as_const(m_found.answers)) {
            total += countIn(answer);
        }
        m_rows->setRows(m_found.answers.size(), [answers = m_found.answers, countIn](int i) {
            return QStringList{QFileInfo(answers[i].path).fileName(), toText(countIn(answers[i]))};
        });
        m_total->setText(m_asked ? fill(tr("Objects: %1. Images: %2."), total, m_found.answers.size())
                                 : QString());
        m_save->setEnabled(m_asked.has_value());
        showCurrent();
    }

    void showCurrent() {
        const std::optional<Detector> own = atThreshold();
        const Prediction all = m_found.answers.value(m_table->currentIndex().row());
        if (std::exchange(m_file, all.path) != all.path) {
            m_view->load(all.path, own ? own->card().framing.exposure : Exposure());
        }
        const Prediction answer = own && all.objects ? own->counted(all) : Prediction();
        m_view->setBoxes(shownBoxes(answer, own ? own->card().classes : QStringList()));
        m_counts->setText(own ? answer.labels.join(", ")
                              : tr("Drop images or a folder here, to find and count their objects."));
        m_note->say(answer.note);
    }

    ModelState& m_model;
    ExportState& m_exports;
    std::optional<Detector> m_asked;
    QStringList m_paths;
    Detections m_found;
    QString m_file; ///< On the canvas.
    ThresholdSlider* m_threshold;
    TextTableModel* m_rows = named("foundObjects", new TextTableModel({tr("Image"), tr("Objects")}));
    Table* m_table = new Table(m_rows, tr("Images and their counts"));
    BoxView* m_view = named("objectView", new BoxView);
    QLabel* m_counts = named("objectCountLine", heading({}, 1.2));
    QLabel* m_total = named("objectTotal", plainLabel());
    QPushButton* m_save = named("saveObjects", new QPushButton(tr("Save the objects")));
    Notice* m_note = named("objectNote", new Notice(Notice::Tone::Warning));
    Notice* m_problem = named("detectionProblem", new Notice(Notice::Tone::Problem));
};

} // namespace

QWidget* objectPredictPage(const PageStates& states) {
    return new ObjectPredictPage(states);
}

} // namespace pupil::ui
