# The window. It links LibTorch through core/, but is not given its headers.

pupil_header_set(window HEADERS <QtWidgets> <QJsonObject> <future> LINK Qt6::Widgets)
pupil_library(ui HEADER_SET window
    SOURCES
        state/assistant_state.cpp state/data_state.cpp state/device_state.cpp state/dialog_gate.cpp
        state/live_state.cpp state/model_state.cpp
        state/recent_projects.cpp state/review_state.cpp state/runs_state.cpp state/table_review_state.cpp
        state/table_state.cpp state/training_state.cpp state/workbench.cpp state/workbench_exports.cpp
        state/workbench_project.cpp
        widgets/config_form.cpp widgets/file_dialogs.cpp widgets/model_panel.cpp widgets/notice.cpp widgets/page.cpp
        widgets/parts.cpp widgets/picture_view.cpp widgets/text_table.cpp
        plots/answer_plot.cpp plots/histogram_plot.cpp plots/map_plot.cpp plots/plot.cpp plots/rate_plot.cpp plots/save_button.cpp
        data/browser.cpp data/data_page.cpp data/filter_bar.cpp data/folder_tree.cpp data/path_delegate.cpp
        data/picture_grid.cpp data/picture_model.cpp data/pixel_panel.cpp data/rule_panel.cpp data/thumbnails.cpp
        data/tile_delegate.cpp data/viewer.cpp data/welcome.cpp data/folder_switches.cpp data/stack_panel.cpp
        label/assistant_panel.cpp label/class_list.cpp label/class_model.cpp label/picture_actions.cpp
        label/picture_mime.cpp label/table_dialog.cpp
        health/health_page.cpp
        augment/augment_page.cpp augment/preview_grid.cpp augment/region_dialog.cpp
        train/folds_view.cpp train/machine_settings.cpp train/model_picker.cpp train/preset_picker.cpp train/profile_view.cpp
        train/rate_view.cpp
        train/run_banners.cpp train/run_view.cpp train/settings_panel.cpp train/summary_view.cpp train/train_page.cpp
        evaluate/chart_tabs.cpp evaluate/confusion_matrix.cpp evaluate/decision_tab.cpp evaluate/evaluate_page.cpp evaluate/inspector.cpp
        evaluate/map_tab.cpp evaluate/matrix_tab.cpp evaluate/picked_pictures.cpp evaluate/result_tabs.cpp
        evaluate/table_tabs.cpp
        predict/export_dialog.cpp predict/nearest_strip.cpp predict/predict_page.cpp predict/probability_bars.cpp
        predict/probe_picture.cpp predict/probe_view.cpp predict/verdict.cpp
        tables/columns_page.cpp tables/rating_tabs.cpp tables/row_editor.cpp tables/row_predict_page.cpp
        tables/row_review_page.cpp
        generate/generate_page.cpp
        live/camera_view.cpp live/live_page.cpp live/watch_view.cpp
        runs/runs_page.cpp
        devices/devices_page.cpp
        storage/storage_page.cpp
        shell/main_window.cpp shell/menus.cpp shell/message_bar.cpp shell/quit_question.cpp shell/rail.cpp shell/status_bar.cpp
        shell/theme.cpp
    PUBLIC pupil_everything Qt6::Widgets PRIVATE qcustomplot)
set_target_properties(pupil_ui PROPERTIES AUTOMOC ON)
# Batches are linted, and generated code is not.
set_property(SOURCE "${CMAKE_CURRENT_BINARY_DIR}/pupil_ui_autogen/mocs_compilation.cpp"
    PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
qt_add_resources(pupil_ui icons BASE ../resources FILES ../resources/pupil.svg)
