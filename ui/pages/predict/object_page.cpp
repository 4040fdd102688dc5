#include "ui/pages/predict/object_page.h"

#include "core/api/device_work.h"
#include "core/vision/dense/object_files.h"
#include "core/vision/dense/object_table.h"
#include "core/vision/unreadable.h"
#include "ui/app/state/export_state.h"
#include "ui/canvas/box_view.h"
#include "ui/canvas/canvas_bar.h"
#include "ui/pages/predict/export_dialog.h"
#include "ui/pages/predict/threshold_slider.h"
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
        QPushButton* exporting = actionButton(
            named("exportObjectModel", new QPushButton(tr("Export…"))), [this, &data = states.data] {
                if (const auto* model = m_model.as<ObjectModel>()) {
                    (new ExportDialog(model->atThreshold(m_threshold->threshold()),
                                      QDir(data.folder()).dirName(), window()))
                        ->open();
                }
            });
        QWidget* panel = modelPanel(
            m_model,
            [&model = m_model] {
                return model.as<ObjectModel>() != nullptr
                           ? taskUiFor(*model.current()).describe(*model.current())
                           : QString();
            },
            exporting);
        QWidget* canvas = holder(
            stretching(3, column({m_problem, m_counts, m_note, m_view, canvasBar(*m_view), m_measures})));
        m_measureRows->setParent(this);
        m_measures->setFixedHeight(150);
        connect(&m_measurer, &JobRunner::failed, m_note, &Notice::say);
        connect(m_measures->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                [this](const QModelIndex& current) {
                    QList<ShownBox> shown = m_shown;
                    if (current.row() >= 0 && current.row() < shown.size()) {
                        shown[current.row()].opacity = 0.85;
                    }
                    m_view->setBoxes(shown);
                });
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
            const auto* detector = m_model.as<ObjectModel>();
            if (m_asked && (detector == nullptr || !detector->hasWeightsOf(*m_asked))) {
                m_asked.reset();
                m_found = {};
                showAll();
            }
        });
        showAll();
    }

    bool takeFiles(const QStringList& paths) override {
        if (const auto own = std::dynamic_pointer_cast<const ObjectModel>(m_model.current());
            own && !paths.isEmpty()) {
            m_problem->say({});
            m_model.predictor().start(
                [own, paths, device = m_model.device](Job& job) {
                    return device_work::detect(*own, paths, ThresholdSlider::lowest, device, job);
                },
                [this, own, paths](const Detections& found) {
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
            return menu->addAction(text, this, [this, field, ask] {
                if (const QString path = ask(window()); !path.isEmpty()) {
                    PredictRequest request{.paths = m_paths};
                    request.*field = path;
                    save(request, path);
                }
            });
        };
        const auto fileNamed = [](const QString& name) {
            return [name](QWidget* parent) {
                return askWhereToWrite(tr("Save the results"), name, "*." + QFileInfo(name).suffix(), parent);
            };
        };
        add(tr("A table with a row for each image…"), &PredictRequest::counts, fileNamed("counts.csv"));
        add(tr("A table with a row for each object or class…"), &PredictRequest::csv,
            fileNamed("objects.csv"));
        add(tr("The images with what was found…"), &PredictRequest::annotated, askForFolderToCopyTo);
        add(tr("COCO JSON…"), &PredictRequest::coco, fileNamed("objects.json"));
        QAction* masks = add(tr("A mask for each image…"), &PredictRequest::masks, askForFolderToCopyTo);
        connect(menu, &QMenu::aboutToShow, masks,
                [this, masks] { masks->setVisible(m_asked && m_asked->givesMasks()); });
        m_save->setMenu(menu);
        return m_save;
    }

    [[nodiscard]] std::shared_ptr<const ObjectModel> atThreshold() const {
        return m_asked ? m_asked->atThreshold(m_threshold->threshold()) : nullptr;
    }

    void save(const PredictRequest& request, const QString& path) {
        if (const auto own = atThreshold(); m_exports.canExport(own != nullptr)) {
            m_exports.write(
                path, tr("Saved %1. Objects or areas: %2."), [own, found = m_found, request](Job& job) {
                    return writeObjectFiles(own->description(), own->givesMasks(), found, request, job);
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
        const bool counts = !m_asked || m_asked->countsObjects();
        m_table->setColumnHidden(1, !counts);
        m_total->setText(m_asked ? fill(counts ? tr("Objects: %1. Images: %2.") : tr("Images: %2."), total,
                                        m_found.answers.size())
                                 : QString());
        m_save->setEnabled(m_asked != nullptr);
        showCurrent();
    }

    void showCurrent() {
        const auto own = atThreshold();
        const Prediction all = m_found.answers.value(m_table->currentIndex().row());
        if (std::exchange(m_file, all.path) != all.path) {
            m_view->load(all.path, own ? own->description().exposure : Exposure());
        }
        const Prediction answer = own && all.objects ? own->counted(all) : Prediction();
        m_view->setBoxes(m_shown = shownBoxes(answer, own ? own->description().classes : QStringList()));
        m_counts->setText(own ? answer.labels.join(", ")
                              : tr("Drop images or a folder here, to see what the model finds in them."));
        m_note->say(answer.note);
        m_measurer.cancel();
        m_measureRows->setRows(0, {});
        m_measures->setVisible(answer.objects && own->givesMasks());
        if (answer.objects && own->givesMasks()) {
            m_measurer.start([answer, model = own->description()](
                                 Job& job) { return objectTableOf({answer}, model, true, job); },
                             [this](const QList<QStringList>& table) { showMeasures(table); });
        }
    }

    /// The class, and what follows the box.
    void showMeasures(QList<QStringList> table) {
        const qsizetype first = table.first().indexOf("area");
        for (QStringList& cells : table) {
            cells = cells.mid(1, 1) + cells.sliced(first, cells.size() - first - 1);
        }
        m_measureRows->setHeaders(table.takeFirst().replaceInStrings("_", " "));
        m_measureRows->setRows(table.size(), [table](int i) {
            QStringList cells = table[i];
            for (QString& cell : cells | std::views::drop(1)) {
                cell = cell.contains(u'.') ? QString::number(cell.toDouble(), 'f', 2) : cell;
            }
            return cells;
        });
    }

    ModelState& m_model;
    ExportState& m_exports;
    std::shared_ptr<const ObjectModel> m_asked;
    QStringList m_paths;
    Detections m_found;
    QList<ShownBox> m_shown;
    QString m_file; ///< On the canvas.
    ThresholdSlider* m_threshold;
    TextTableModel* m_rows = named("foundObjects", new TextTableModel({tr("Image"), tr("Objects")}));
    Table* m_table = new Table(m_rows, tr("Images and their counts"));
    BoxView* m_view = named("objectView", new BoxView);
    QLabel* m_counts = named("objectCountLine", heading({}, 1.2));
    QLabel* m_total = named("objectTotal", plainLabel());
    QPushButton* m_save = named("saveObjects", new QPushButton(tr("Save the results")));
    Notice* m_note = named("objectNote", new Notice(Notice::Tone::Warning));
    Notice* m_problem = named("detectionProblem", new Notice(Notice::Tone::Problem));
    TextTableModel* m_measureRows = named("objectMeasures", new TextTableModel({}));
    Table* m_measures = wideTable(m_measureRows, tr("Measures of this image's masks"));
    JobRunner m_measurer{this};
};

} // namespace

QWidget* objectPredictPage(const PageStates& states) {
    return new ObjectPredictPage(states);
}

} // namespace pupil::ui
