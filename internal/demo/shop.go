package demo

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json"
)

type product struct {
	SKU   string  `json:"sku"`
	Name  string  `json:"name"`
	Price float64 `json:"price"`
}

type order struct {
	ID     string   `json:"id"`
	Status string   `json:"status"`
	Items  []string `json:"items"`
	Total  float64  `json:"total"`
}

type ticket struct {
	ID       string `json:"id"`
	OrderID  string `json:"order_id"`
	Reason   string `json:"reason"`
	Priority string `json:"priority"`
}

type apiError struct {
	Error string `json:"error"`
}

var products = []product{{"A-100", "Notebook", 12.5}, {"B-200", "Fountain pen", 48}, {"B-210", "Pen case", 19.9}}

const ordersPerPage = 20

// makeOrders returns the same orders every time.
func makeOrders() []order {
	orders := []order{{"PED-10492", "shipped", []string{"A-100", "B-200"}, 60.5}, {"PED-10517", "packing", []string{"B-210"}, 19.9}}
	statuses := []string{"shipped", "shipped", "packing", "shipped", "returned", "shipped", "packing"}
	for n := range 124 {
		item := products[n%len(products)]
		orders = append(orders, order{fmt.Sprintf("PED-%d", 10600+n), statuses[n%len(statuses)], []string{item.SKU}, item.Price})
	}
	return orders
}

// newShop returns the sample API, which demands this bearer token.
func newShop(token string) http.Handler {
	var tickets atomic.Int64
	orders := makeOrders()
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/orders", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		page = min(max(page, 1), len(orders))
		end := min(page*ordersPerPage, len(orders))
		start := min((page-1)*ordersPerPage, end)
		w.Header().Set("X-Total-Count", strconv.Itoa(len(orders)))
		reply(w, http.StatusOK, orders[start:end])
	})
	mux.HandleFunc("GET /v1/orders/{id}", func(w http.ResponseWriter, r *http.Request) {
		if i := slices.IndexFunc(orders, func(o order) bool { return o.ID == r.PathValue("id") }); i >= 0 {
			reply(w, http.StatusOK, orders[i])
		} else {
			reply(w, http.StatusNotFound, apiError{"no such order; try PED-10492 or PED-10517"})
		}
	})
	mux.HandleFunc("GET /v1/products", func(w http.ResponseWriter, r *http.Request) {
		found := slices.DeleteFunc(slices.Clone(products), func(p product) bool {
			return !strings.Contains(strings.ToLower(p.Name), strings.ToLower(r.FormValue("q")))
		})
		if limit, err := strconv.Atoi(r.FormValue("limit")); err == nil && limit >= 0 {
			found = found[:min(limit, len(found))]
		}
		reply(w, http.StatusOK, found)
	})
	mux.HandleFunc("POST /v1/tickets", func(w http.ResponseWriter, r *http.Request) {
		var t ticket
		if err := json.UnmarshalRead(r.Body, &t); err != nil {
			reply(w, http.StatusBadRequest, apiError{err.Error()})
			return
		}
		t.ID = fmt.Sprintf("T-%d", 1000+tickets.Add(1))
		reply(w, http.StatusCreated, t)
	})
	// A careless API: it echoes the credential.
	mux.HandleFunc("GET /v1/whoami", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]string{"token": token})
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			reply(w, http.StatusUnauthorized, apiError{"a bearer token is required"})
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func reply[Body any](w http.ResponseWriter, status int, body Body) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body) // the client may have gone
}
