// Package engine is what reins can do: summarize under a request, train, and evaluate.
//
// Make an [Engine] with [New], and close it when done. Most programs then need five methods:
//
//   - [Engine.Summarize] writes summaries of documents, each under its requests.
//   - [Engine.Defaults] gives a recipe's settings, [Engine.CreateRun] stores them
//     as a run, and [Engine.Train] starts or resumes it.
//   - [Engine.Evaluate] measures a model, or a file of outputs, on a corpus.
//
// Requests, outputs and constraints are types of package control, and a run and
// its settings are types of package sessions. examples/impersonal is a whole program.
//
// The other methods each do the work of one command: [Engine.Fork], [Engine.TrainInGroup],
// [Engine.PlanContest] and [Engine.RunContest], [Engine.CreateSearch] and [Engine.Search],
// [Engine.TuneAnswerer], [Engine.ExportModel] and [Engine.Doctor]; or they answer a question
// about a model or a text, as [Engine.Describe] and [Engine.Entities] do.
//
// An error that is the caller's fault, such as a bin that does not exist, is a *control.RequestError.
package engine
