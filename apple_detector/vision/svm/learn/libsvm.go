package learn

/*
#cgo LDFLAGS: -l:libsvm.a -lstdc++ -lm
#include <libsvm/svm.h>
#include <math.h>
#include <stdlib.h>

static void say_nothing(const char *text) {}
static void silence(void) { svm_set_print_string_function(say_nothing); }

// solve trains on n samples, given their squared distances. It writes their
// signed weights and the bias, and returns 0 if memory ran out.
static int solve(int n, const float *distances, double *classes, double c, double gamma, double *weights, double *bias) {
	struct svm_node *nodes = malloc(sizeof *nodes * n * (n + 2)), **rows = malloc(sizeof *rows * n);
	int fits = nodes && rows;
	if (fits) {
		for (size_t i = 0; i < n; i++) {
			rows[i] = nodes + i * (n + 2);
			rows[i][0] = (struct svm_node){0, i + 1};
			for (int j = 0; j < n; j++) rows[i][j + 1] = (struct svm_node){j + 1, expf(-gamma * distances[i * n + j])};
			rows[i][n + 1].index = -1;
		}
		struct svm_problem problem = {n, classes, rows};
		struct svm_parameter parameter = {
			.svm_type = C_SVC, .kernel_type = PRECOMPUTED, .C = c, .cache_size = 100, .eps = 1e-3, .shrinking = 1};
		struct svm_model *model = svm_train(&problem, &parameter);
		// With the classes +1 and -1, libsvm's decision is positive for +1.
		for (int i = 0; i < model->l; i++) weights[model->sv_indices[i] - 1] = model->sv_coef[0][i];
		*bias = -model->rho[0];
		svm_free_and_destroy_model(&model);
	}
	free(nodes);
	free(rows);
	return fits;
}
*/
import "C"

import (
	"errors"
	"slices"
)

func init() { C.silence() }

// solve returns libsvm's weight for each chosen sample, and its bias.
func (p problem) solve(chosen []int, h Hyper) (weights []float64, bias float64, err error) {
	n := len(chosen)
	classes, distances := make([]float64, n), make([]float32, 0, n*n)
	for k, i := range chosen {
		classes[k] = p.samples[i].sign()
		for _, j := range chosen {
			distances = append(distances, p.distance(i, j))
		}
	}
	if !slices.Contains(classes, 1) || !slices.Contains(classes, -1) {
		return nil, 0, errors.New("training needs samples of both classes")
	}
	weights = make([]float64, n)
	if C.solve(C.int(n), (*C.float)(&distances[0]), (*C.double)(&classes[0]), C.double(h.C), C.double(h.Gamma),
		(*C.double)(&weights[0]), (*C.double)(&bias)) == 0 {
		return nil, 0, errors.New("there is not enough memory to train")
	}
	return weights, bias, nil
}
