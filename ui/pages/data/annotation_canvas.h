#pragma once

#include "ui/app/state/project_state.h"
#include "ui/canvas/click_outliner.h"
#include "ui/canvas/image_view.h"
#include "ui/pages/data/image_grid.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QTimer>

namespace pupil::ui {

/// Goes through a grid's images, and saves what is drawn on each. It stays with an image that an edit takes
/// out of the grid.
class AnnotationCanvas : public QWidget {
    Q_OBJECT
public:
    [[nodiscard]] bool isWorking() const { return m_runner.isRunning() || m_outliner->isWorking(); }

protected:
    AnnotationCanvas(ImageGrid& grid, DataState& state, std::function<void()> close);
    /// `tools` go after the class, and `buttons` after the status.
    void setParts(ImageView* view, std::initializer_list<QWidget*> tools,
                  std::initializer_list<QWidget*> buttons);
    [[nodiscard]] static QPushButton* quietButton(const char* name, const QString& text, const QString& help);

    virtual void clear() = 0; ///< Another image is coming, and nothing may be drawn until show().
    /// The item is as it has been saved. `isNew` the first time after clear().
    virtual void showItem(const Item& item, bool isNew) = 0;
    [[nodiscard]] virtual bool isDrawing() const = 0;
    [[nodiscard]] virtual QString statusText() = 0;
    virtual void takeClass(const QString& /*name*/) {} ///< The user has chosen it.
    virtual void confirm() { step(1); }

    [[nodiscard]] const Dataset& dataset() const { return m_data.dataset(); }
    [[nodiscard]] const Item* item() const { return dataset().find(m_id); }
    [[nodiscard]] QString className() const;
    [[nodiscard]] QComboBox& classBox() { return *m_class; }
    [[nodiscard]] JobRunner& runner() { return m_runner; } ///< For what a model adds.
    [[nodiscard]] ClickOutliner& outliner() { return *m_outliner; }
    void setOutlines(bool outlines);
    void step(int by);
    void save(Origin origin, const QList<NamedBox>& boxes, const QString& title);
    void followData();
    void showStatus();

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void open(int row);
    void chooseClass(const QString& name);

    ImageGrid& m_grid;
    DataState& m_data;
    std::function<void()> m_close;
    int m_id = -1;
    int m_row = 0;
    bool m_isNew = false;
    bool m_outlines = false;
    QStringList m_classNames; ///< That are offered.
    QString m_problem;

    ImageView* m_view = nullptr;
    QLabel* m_title;
    QLabel* m_status;
    QComboBox* m_class;
    ClickOutliner* m_outliner = new ClickOutliner(this);
    QTimer m_settling; ///< Until the project has saved all that the view already shows.
    QTimer m_ticker;
    JobRunner m_runner{this};
};

} // namespace pupil::ui
